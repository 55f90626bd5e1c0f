"""A prompt and what the turn knows, as chat messages."""

import json
from collections.abc import Mapping

from graph.lang.languages import traits
from graph.model.port import PromptMessage
from graph.model.prompts import Prompt
from graph.model.values import Question, Sources
from graph.values import Kind, Role

MAX_SAID = 600
MAX_PASSAGES = 5
MAX_IMAGES = 3


def build_messages(prompt: Prompt, question: Question, known: Mapping[str, object]) -> list[PromptMessage]:
    """Earlier turns are part of the context: as assistant messages they would teach the model to answer in prose."""
    earlier = [
        {"from": said.role, "text": said.text[:MAX_SAID]}
        for said in question.history
        if said.kind is not Kind.NOTE and said.role is not Role.SYSTEM
    ]
    facts = {**known, "Conversation so far": earlier, "Customer's language": traits()[question.language].name}
    return [
        instructions(prompt, facts),
        PromptMessage(role="user", text=question.text, image_ids=question.image_ids[-MAX_IMAGES:]),
    ]


def instructions(prompt: Prompt, facts: Mapping[str, object]) -> PromptMessage:
    """Role, task, context and, last, the constraints. Facts go in as JSON, so no text can pose as a heading."""
    context = [prompt.context, *(f"{heading}: {to_json(value)}" for heading, value in facts.items() if value)]
    sections = {
        "Role": prompt.role,
        "Task": prompt.task,
        "Context": "\n".join(filter(None, context)),
        "Constraints": "\n".join(f"- {constraint}" for constraint in prompt.constraints),
    }
    system = "\n\n".join(f"# {heading}\n{text}" for heading, text in sections.items())
    return PromptMessage(role="system", text=system)


def describe_sources(sources: Sources) -> dict[str, object]:
    return {
        "Passages": [
            passage.model_dump(exclude={"id"}, exclude_defaults=True) for passage in sources.passages[:MAX_PASSAGES]
        ],
        "Tool results": [result.model_dump(exclude_defaults=True) for result in sources.results],
        "This customer's orders": sources.own_orders,
    }


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
