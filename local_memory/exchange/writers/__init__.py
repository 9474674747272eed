"""One writer for each export format. Each turns stores without their private text into files."""
