"""The HTTP interface to a shop's orders."""
