"""Doing the outside work that a transaction has queued."""
