"""The ticket graph. Pure: the outside comes in through `graph.engine.ports`, and results go out as values."""
