"""Flows as the server holds them: their settings, their stored versions, and the `Brain` that runs them."""
