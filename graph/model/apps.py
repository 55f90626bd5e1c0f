"""What a Coze or Dify app looks like to the graph."""

from typing import Protocol

from graph.model.port import ModelFailure
from graph.model.values import Passage
from graph.values import ConversationId, Value


class AppQuestion(Value):
    # The app's name in the settings.
    app: str
    text: str
    image_ids: tuple[str, ...] = ()
    inputs: dict[str, str] = {}
    conversation_id: ConversationId
    # The turn, by the position of its last input.
    turn: int = 0
    # What the turn has used of its time, and the conversation of its tokens.
    seconds_spent: float = 0
    tokens_spent: int = 0


class AppAnswer(Value):
    # As the app wrote it.
    text: str = ""
    # What the app says that it read in its own knowledge base.
    cited: tuple[Passage, ...] = ()
    tokens: int = 0
    failure: ModelFailure | None = None
    failure_detail: str = ""
    # From an earlier run of this turn.
    reused: bool = False


class Apps(Protocol):
    async def ask(self, question: AppQuestion) -> AppAnswer | None:
        """None where apps are never asked, as in a replay. A failure is in the answer."""


class UnaskedApps:
    async def ask(self, question: AppQuestion) -> None:
        return None
