"""One module for each part of the page: what it shows, and what its buttons do."""
