"""HTTP tools that are declared in settings."""
