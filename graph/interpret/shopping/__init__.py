"""Reading a message as a question about the catalogue's goods."""
