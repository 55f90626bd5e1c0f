"""A shop's own sheet of goods, read into products and written out again."""
