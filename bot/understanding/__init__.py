"""Understanding messages outside a conversation."""
