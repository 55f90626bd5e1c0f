"""The graph with its real ports: what the server calls to take a turn."""
