"""One module for each group of tools. Each lists its own in `TOOLS`, and the server finds them all."""
