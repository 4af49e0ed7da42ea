"""The MCP server: a thin client of `Memory`, over stdio or HTTP."""
