"""Having the model say again what people have said: a summary, or a translation."""

import asyncio
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.resources import files

import yaml

from graph.lang.languages import traits
from graph.model.faithfulness import check_reading, check_summary, check_translation
from graph.model.messages import instructions, to_json
from graph.model.parsing import as_text, find_object
from graph.model.port import ModelFailed, ModelFailure, ModelTurn, PromptMessage, object_of
from graph.model.prompts import Prompt
from graph.model.values import BlockReason, Wording
from graph.state.turn import HistoryLine
from graph.values import Language
from kb.embedding.embedder import Embedder

# Its translation fits in the default `max_tokens`.
MAX_PIECE = 600
_PIECE = re.compile(rf".{{1,{MAX_PIECE}}}\Z|.{{1,{MAX_PIECE}}}(?:\n|[。！？]|[.!?] )|.{{1,{MAX_PIECE}}}", re.DOTALL)
_SCHEMA = object_of(text={"type": "string"})


async def summarise(model: ModelTurn, lines: Sequence[HistoryLine], language: Language) -> Wording:
    said = [{"from": line.role, "text": line.text} for line in lines]
    original = "\n".join(line.text for line in lines)
    return await _restate(model, "summary", to_json(said), language, lambda text: check_summary(text, original))


async def translate(
    model: ModelTurn, original: str, language: Language, *, for_customer: bool, embedder: Embedder | None = None
) -> Wording:
    """A long text goes in pieces, and comes back whole or not at all."""

    async def one(piece: str) -> Wording:
        def check(text: str) -> tuple[BlockReason, ...]:
            if for_customer:
                return check_translation(text, piece, language, embedder)
            return check_reading(text, piece, language)

        return await _restate(model, "translation", piece, language, check)

    parts = await asyncio.gather(*map(one, _pieces(original)))
    lost = next((part for part in parts if part.text is None), None)
    return lost or Wording(text="\n".join(part.text or "" for part in parts))


def _pieces(text: str) -> Iterator[str]:
    return filter(None, (piece.strip() for piece in _PIECE.findall(text)))


async def _restate(
    model: ModelTurn, prompt: str, material: str, language: Language, check: Callable[[str], tuple[BlockReason, ...]]
) -> Wording:
    messages = [
        instructions(_prompts()[prompt], {"Target language": traits()[language].name}),
        PromptMessage(role="user", text=material),
    ]
    try:
        answer = find_object((await model.complete(messages, temperature=0, schema=_SCHEMA)).text, "text")
    except ModelFailed as error:
        return Wording(failure=error.failure, failure_detail=error.detail)
    if not (text := as_text(answer["text"]).replace("**", "")):
        return Wording(failure=ModelFailure.UNREADABLE, failure_detail="empty")
    blocks = await asyncio.to_thread(check, text)
    return Wording(blocks=blocks) if blocks else Wording(text=text)


@cache
def _prompts() -> dict[str, Prompt]:
    written = yaml.safe_load(files(__package__).joinpath("restating.yaml").read_bytes())
    return {name: Prompt(**parts) for name, parts in written.items()}
