"""Rules, examples and then the model, for a message that stands alone."""

import logging

from bot.flows.lessons import lessons_of
from bot.flows.offline import flow_named
from bot.knowledge.embedder import open_embedder
from bot.llm.client import open_model
from bot.settings import Settings
from graph.interpret.reader import Reader, reread
from graph.model.understand import understand
from graph.model.values import Question
from graph.reading import CONFIRM_BELOW, Reading

log = logging.getLogger(__name__)


class Funnel:
    """It knows the intents and requests of the flow in use, as the server does."""

    def __init__(self, settings: Settings) -> None:
        flow = flow_named(None, settings)
        self._tables = flow.tables
        self._language = settings.language
        self._reader = Reader(open_embedder(settings.knowledge), *lessons_of(flow, settings.understanding))
        self._model = open_model(settings.llm)

    async def read(self, text: str) -> Reading:
        reading = self._reader.read(text)
        if self._model is None or reading.sure or len(reading.parts) != 1:
            return reading
        described = {name: row.description for name, row in self._tables.intents.items()}
        understood = await understand(
            self._model.begin(),
            self._tables.prompts.understand,
            Question(text=text, language=reading.language or self._language),
            intents=dict.fromkeys(self._reader.intents, "") | described,
            requests={name: row.description for name, row in self._tables.requests.items()},
        )
        if understood.failure:
            log.warning("The model gave no intent (%s), so the examples' guess stands", understood.failure)
        if understood.intent is None or understood.confidence < CONFIRM_BELOW:
            return reading
        return reread(reading, understood.intent, understood.confidence, understood.request)

    async def close(self) -> None:
        if self._model:
            await self._model.close()
