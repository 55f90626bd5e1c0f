"""The help desk: what agents do with queues, conversations and reviews."""
