"""Running turns: from a committed input to committed replies."""
