"""What a conversation remembers between turns, apart from its tickets."""

from graph.values import Value


class Dialogue(Value):
    misses: int = 0
