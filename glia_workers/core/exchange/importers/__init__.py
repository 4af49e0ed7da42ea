"""Reading other tools' memories, with one module for each tool."""
