"""The local web page. Its routes serve the page alone and are no interface for other programs."""
