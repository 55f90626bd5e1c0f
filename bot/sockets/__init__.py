"""The Socket.IO namespaces, and delivering events to their clients."""
