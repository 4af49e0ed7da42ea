"""Whether facts stay true, and reach an agent when they matter."""
