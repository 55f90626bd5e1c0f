"""A shop's goods, and finding them by a customer's words."""
