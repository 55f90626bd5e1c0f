"""Every payload that crosses a socket or a route. The front end generates its types from these."""
