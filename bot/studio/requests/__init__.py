"""The request form: a flow's requests in a support lead's terms, and back."""
