"""The MCP server: parse, call the workspace, format."""
