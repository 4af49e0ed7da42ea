"""`glia dashboard`: a page, and the JSON that it asks `Memory` for."""
