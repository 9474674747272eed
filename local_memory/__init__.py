"""Long-term memory for coding agents, in plain Markdown and git."""

__version__ = "0.1.0"
