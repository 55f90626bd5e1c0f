"""Answers about goods, worded from the catalogue."""
