"""What the finders of details share: their wording, and what a find is."""

import re
from typing import NamedTuple

from graph.lang.patterns import Patterns
from graph.reading import Entity

WORDS = Patterns("details.toml", re.IGNORECASE | re.ASCII)

# One of these covers each detail that is found, so that later finders do not read it, yet see what stood there.
COVERED, COVERED_ADDRESS, COVERED_PHONE = "\ue000", "\ue001", "\ue002"


class Found(NamedTuple):
    start: int
    end: int
    entity: Entity


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    value: str | None = None
    """None for the text as it was typed."""


def ends_with(pattern: re.Pattern[str], text: str, at: int, reach: int = 30) -> bool:
    """Whether a pattern that ends in `$` fits just before this place. The reach keeps a long text cheap."""
    return pattern.search(text, max(0, at - reach), at) is not None


def after_last(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    """Where the last match between the two places ends, or the first place. A match may look beyond the second."""
    matches = (pattern.match(text, at, end + 2) for at in range(start, end))
    return max((match.end() for match in matches if match and match.end() <= end), default=start)
