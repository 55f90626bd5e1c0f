"""A flow as data: reading it, checking it and drawing it."""
