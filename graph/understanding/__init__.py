"""Reading one customer message with no language model."""
