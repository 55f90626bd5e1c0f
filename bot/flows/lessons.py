"""What a reader must learn to know a flow's own intents and requests."""

from graph.engine.definition import Flow
from graph.interpret.settings import RequestExamples, UnderstandingSettings

Lessons = tuple[UnderstandingSettings, list[RequestExamples]]


def lessons_of(flow: Flow, settings: UnderstandingSettings) -> Lessons:
    """Flows with equal lessons can share one."""
    examples = dict(settings.examples)
    for name, intent in flow.tables.intents.items():
        if intent.examples:
            examples[name] = (*examples.get(name, ()), *intent.examples)
    requests = [
        RequestExamples(name=name, intent=row.intent, examples=row.examples)
        for name, row in flow.tables.requests.items()
        if row.examples
    ]
    return settings.model_copy(update={"examples": examples}), requests
