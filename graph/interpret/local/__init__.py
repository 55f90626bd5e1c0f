"""The interpreter that needs no model. Each module proposes what a message may mean, and the weightiest wins."""
