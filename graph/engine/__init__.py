"""Runs a flow: its tables, its steps, and what a node can see."""
