"""The topics that most shops of a trade are asked about."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path


@cache
def common_topics() -> Mapping[str, Sequence[str]]:
    """By topic, its trades. One with none concerns every shop."""
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    found: dict[str, list[str]] = {}
    for trade, topics in written["trades"].items():
        for topic in topics:
            found.setdefault(topic, []).append(trade)
    return found | {topic: [] for topic in written["every_shop"]}
