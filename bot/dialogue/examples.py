"""What a reader must learn to know a flow's own intents and requests."""

from graph.engine.definition import Flow
from graph.interpret.settings import RequestExamples, UnderstandingSettings

TrainingExamples = tuple[UnderstandingSettings, list[RequestExamples]]


def training_examples(flow: Flow, settings: UnderstandingSettings) -> TrainingExamples:
    """Flows with equal examples can share one."""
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
