"""Reading and writing the files in which shops keep what they know."""
