"""Reading and writing files of facts."""
