"""Putting the parts together, and running them until a signal comes."""
