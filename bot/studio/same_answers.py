"""A model that is asked each thing once, so that its chance wording is not taken for the draft's doing."""

from collections.abc import Sequence

from graph.model.port import Completion, Model, ModelFailed, ModelTurn, PromptMessage, Schema

_Answers = dict[tuple[PromptMessage, ...], Completion | ModelFailed]


class SameAnswers:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._answers: _Answers = {}
        self.available = model.available

    def begin(self, tokens_spent: int = 0) -> ModelTurn:
        return _Turn(self._model.begin(tokens_spent), self._answers)


class _Turn:
    def __init__(self, turn: ModelTurn, answers: _Answers) -> None:
        self._turn = turn
        self._answers = answers

    @property
    def tokens(self) -> int:
        return self._turn.tokens

    @property
    def seconds_left(self) -> float:
        return self._turn.seconds_left

    async def complete(
        self, messages: Sequence[PromptMessage], *, temperature: float | None = None, schema: Schema | None = None
    ) -> Completion:
        if (asked := tuple(messages)) not in self._answers:
            try:
                self._answers[asked] = await self._turn.complete(messages, temperature=temperature, schema=schema)
            except ModelFailed as failure:
                self._answers[asked] = failure
        if isinstance(answer := self._answers[asked], ModelFailed):
            raise answer
        return answer
