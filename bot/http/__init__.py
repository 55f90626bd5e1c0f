"""What every route shares, and the pages."""
