"""Tools for working on Kefu. They are not installed with it."""
