"""The numbers, names and addresses in a text."""
