"""Having the model word a reply from passages and tool results."""

import asyncio
from collections.abc import Mapping

from graph.model.guards import check_reply, closest_passage
from graph.model.messages import MAX_PASSAGES, build_messages, describe_sources
from graph.model.parsing import as_flag, as_text, find_object
from graph.model.port import ModelFailed, ModelTurn, object_of
from graph.model.prompts import Prompt
from graph.model.values import Question, Sources, Wording
from kb.embedding.embedder import Embedder

MAX_DRAFT = 1000
_SCHEMA = object_of(reply={"type": "string"}, need_human={"type": "boolean"})


async def word_reply(
    model: ModelTurn, prompt: Prompt, question: Question, sources: Sources, embedder: Embedder | None = None
) -> Wording:
    """Without an embedder, a reply that translates its passage cannot be judged, and is blocked."""
    before = model.tokens
    try:
        completion = await model.complete(build_messages(prompt, question, describe_sources(sources)), schema=_SCHEMA)
        wording = await judge(find_object(completion.text, "reply", "need_human"), question, sources, embedder)
    except ModelFailed as error:
        wording = Wording(failure=error.failure, failure_detail=error.detail)
    return wording.model_copy(update={"tokens": model.tokens - before})


async def judge(
    answer: Mapping[str, object], question: Question, sources: Sources, embedder: Embedder | None
) -> Wording:
    """The only way from the model's words to a customer."""
    text = as_text(answer.get("reply")).replace("**", "")
    need_human = as_flag(answer.get("need_human"))
    sources = sources.model_copy(update={"passages": sources.passages[:MAX_PASSAGES]})

    def guarded() -> Wording:
        if blocks := check_reply(text, sources, question, embedder):
            return Wording(need_human=need_human, blocks=blocks, draft=text[:MAX_DRAFT])
        return Wording(text=text, need_human=need_human, passage_id=closest_passage(text, sources, embedder))

    return await asyncio.to_thread(guarded) if text else Wording(need_human=need_human)
