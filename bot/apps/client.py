"""One app behind the language model's limits: a deadline, a cap in flight, a breaker and a budget."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence

import httpx2

from bot.apps.coze import Coze
from bot.apps.dify import Dify
from bot.apps.protocol import AppChat, AppRequest, AppThread, ConversationGone, OneOffFailure
from bot.llm.breaker import Breaker
from bot.llm.client import LoadImage
from bot.settings.apps import AppSettings
from bot.settings.llm import LlmSettings
from graph.model.apps import AppAnswer, AppQuestion
from graph.model.parsing import MAX_OUTPUT, as_text
from graph.model.port import ModelFailed, ModelFailure

log = logging.getLogger(__name__)

MAX_DETAIL = 300
_CANCEL_S = 2
# Gets the app's conversation whenever that changes, and the reply under way in it.
OnChange = Callable[[AppChat | None], Awaitable[None]]


def failed(failure: ModelFailure, detail: str) -> AppAnswer:
    return AppAnswer(failure=failure, failure_detail=detail)


class AppClient:
    def __init__(self, name: str, settings: AppSettings, limits: LlmSettings, load_image: LoadImage | None) -> None:
        self.name = name
        self.timeout_s = settings.timeout_s or limits.timeout_s
        self._key = settings.api_key.get_secret_value()
        self._most_tokens = limits.max_conversation_tokens
        self._load_image = load_image if settings.vision else None
        self._protocol = (Coze if settings.provider == "coze" else Dify)(settings)
        self._breaker = Breaker(limits.breaker_failures, limits.breaker_rest_s, called=f"The app {name}")
        self._places = asyncio.Semaphore(limits.max_in_flight)

    def seconds_for(self, question: AppQuestion) -> float:
        return self.timeout_s - question.seconds_spent

    async def ask(self, question: AppQuestion, thread: AppThread, on_change: OnChange) -> AppAnswer:
        if not (question.text or (question.image_ids and self._load_image)):
            return failed(ModelFailure.REFUSED, "the message has no words to send")
        if question.tokens_spent >= self._most_tokens:
            return failed(ModelFailure.OVER_BUDGET, "this conversation has used its tokens")
        if self.seconds_for(question) <= 0:
            return failed(ModelFailure.TIMEOUT, "the turn's time is used up")
        if not self._breaker.admit():
            return failed(ModelFailure.BREAKER_OPEN, "it has failed several times in a row, and rests")
        sent, begun = False, []

        async def on_start(chat: AppChat) -> None:
            begun.append(chat)
            await on_change(chat)

        try:
            async with self._within(self.seconds_for(question)), self._places:
                request, sent = await self._request(question), True
                try:
                    answer = await self._protocol.chat(thread, request, on_start)
                except ConversationGone:
                    if begun or not thread.conversation:
                        raise
                    await on_change(None)
                    answer = await self._protocol.chat(AppThread(thread.user), request, on_start)
        except ModelFailed as error:
            if not sent:
                # Our own load, and no fault of the app's.
                return failed(error.failure, "too many calls in flight")
            if isinstance(error, OneOffFailure):
                self._breaker.succeeded()
                await on_change(None)
            else:
                self._breaker.failed()
                if begun:
                    await self.cancel(thread.user, begun[0])
            return self._failed(error)
        self._breaker.succeeded()
        return self._storable(answer)

    async def fetch(self, user: str, chat: AppChat, seconds: float) -> AppAnswer | None:
        try:
            async with self._within(seconds):
                answer = await self._protocol.fetch(user, chat)
        except ModelFailed as error:
            return self._failed(error)
        return answer and self._storable(answer)

    async def cancel(self, user: str, chat: AppChat) -> None:
        """Or Coze would refuse the next question, and either would go on writing at the shop's cost."""
        with contextlib.suppress(ModelFailed):
            async with self._within(_CANCEL_S):
                await self._protocol.cancel(user, chat)

    async def check(self, inputs: Sequence[Mapping[str, str]]) -> str:
        """Raises `ModelFailed`."""
        try:
            async with self._within(self.timeout_s):
                return await self._protocol.check(inputs)
        except ModelFailed as error:
            raise ModelFailed(error.failure, self._clean(error.detail)[:MAX_DETAIL]) from None

    async def close(self) -> None:
        await self._protocol.http.aclose()

    async def _request(self, question: AppQuestion) -> AppRequest:
        images = [await self._load_image(one) for one in question.image_ids] if self._load_image else []
        return AppRequest(as_text(question.text) or "(image)", question.inputs, [one for one in images if one])

    @contextlib.asynccontextmanager
    async def _within(self, seconds: float) -> AsyncIterator[None]:
        """A total deadline, since pings keep a stream alive for ever."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise ModelFailed(ModelFailure.TIMEOUT, f"no answer within {self.timeout_s:g} s") from None
        except httpx2.HTTPError as error:
            raise ModelFailed(ModelFailure.UNAVAILABLE, f"the connection failed ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelFailed(ModelFailure.UNREADABLE, "the answer is not in the provider's format") from None

    def _failed(self, error: ModelFailed) -> AppAnswer:
        detail = self._clean(error.detail)[:MAX_DETAIL]
        log.warning("The app %s failed: %s", self.name, detail)
        return failed(error.failure, detail)

    def _storable(self, answer: AppAnswer) -> AppAnswer:
        cited = tuple(one.but(title=self._clean(one.title), text=self._clean(one.text)) for one in answer.cited)
        return answer.but(text=self._clean(answer.text)[:MAX_OUTPUT], cited=cited)

    def _clean(self, text: str) -> str:
        """A provider may echo the key, and this goes into traces and logs."""
        return as_text(text).replace(self._key, "[key]")


class AppClients(dict[str, AppClient]):
    def __init__(self, apps: Mapping[str, AppSettings], limits: LlmSettings, load_image: LoadImage | None = None):
        # The environment gives names in lower case.
        super().__init__({name.lower(): AppClient(name, app, limits, load_image) for name, app in apps.items()})

    async def close(self) -> None:
        for client in self.values():
            await client.close()


def not_set(name: str) -> AppAnswer:
    return failed(ModelFailure.REFUSED, f"the settings have no [apps.{name}]")
