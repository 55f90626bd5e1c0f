"""The set phrases of every language, from `graph/lang/*/phrases.toml`."""

import re

from graph.lang.patterns import Patterns

PHRASES = Patterns("phrases.toml", re.IGNORECASE)
