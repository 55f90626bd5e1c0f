"""Conversations: units of work on them, their logs, and what a customer can do."""
