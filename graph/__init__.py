"""The ticket graph. Pure: the outside comes in through `graph.ports`, and results go out as values."""
