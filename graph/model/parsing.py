"""Finding the JSON object in what a model wrote."""

import json
import re
from typing import Any

from graph.model.port import ModelFailed, ModelFailure

MAX_OUTPUT = 20_000

_TAG = "(?:think|thinking|thought|reasoning)"
# A whole block, or one that was cut off.
_THOUGHT = re.compile(rf"<{_TAG}>.*?(?:</{_TAG}>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so only its end is seen.
_THOUGHT_END = re.compile(rf"</{_TAG}>|<\|channel\|>final<\|message\|>", re.IGNORECASE)
# Half a surrogate pair is valid in JSON, but cannot be stored or sent.
_UNSENDABLE = re.compile("[\ud800-\udfff\x00-\x08\x0b-\x1f\u202a-\u202e\u2066-\u2069]")
_DECODER = json.JSONDecoder(strict=False)


def find_object(output: str, *keys: str) -> dict[str, Any]:
    """The first whole object with one of these keys, outside any reasoning. Prose is not taken for an answer."""
    text = without_thoughts(output)
    for opening in re.finditer(r'\{\s*"', text):
        try:
            found, _ = _DECODER.raw_decode(text, opening.start())
        except ValueError:
            continue
        except RecursionError:
            break
        if any(key in found for key in keys):
            return dict(found)
    raise ModelFailed(ModelFailure.UNREADABLE, f"no JSON object with {' or '.join(keys)}" if text.strip() else "empty")


def without_thoughts(output: str) -> str:
    return _THOUGHT_END.split(_THOUGHT.sub("", output[:MAX_OUTPUT]))[-1]


def as_text(value: object) -> str:
    return _UNSENDABLE.sub("", value).strip() if isinstance(value, str) else ""


def as_flag(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "1")
