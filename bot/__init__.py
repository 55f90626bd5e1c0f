"""The server: sockets, routes, the store, and the `kefu` command."""
