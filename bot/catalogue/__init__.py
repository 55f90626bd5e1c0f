"""The shop's goods: their stored versions, importing, and the copy that a worker answers from."""
