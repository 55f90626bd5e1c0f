"""Asking apps from a playground or the terminal, as a user of its own that no customer shares."""

import secrets
from collections.abc import Mapping

from bot.apps.client import AppClient, not_set
from bot.apps.protocol import AppChat, AppThread
from graph.model.apps import AppAnswer, AppQuestion


class TrialApps:
    def __init__(self, clients: Mapping[str, AppClient], threads: Mapping[str, AppThread] | None = None) -> None:
        self._clients = clients
        self.threads = dict(threads or {})

    async def ask(self, question: AppQuestion) -> AppAnswer:
        if (client := self._clients.get(question.app.lower())) is None:
            return not_set(question.app)
        thread = self.threads.setdefault(client.name, AppThread(f"trial-{secrets.token_hex(12)}"))

        async def remember(chat: AppChat | None) -> None:
            self.threads[client.name] = AppThread(thread.user, chat.conversation if chat else "")

        return await client.ask(question, thread, remember)
