"""Coze's chat API, version 3."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import httpx2

from bot.apps.protocol import (
    AppChat,
    AppProtocol,
    AppRequest,
    AppThread,
    ConversationGone,
    OneOffFailure,
    OnStart,
    cut_short,
    failure_of,
    json_object,
)
from graph.model.apps import AppAnswer
from graph.model.port import ModelFailed, ModelFailure

# An unknown conversation, and one that still has a chat under way.
_START_ANEW = (4002, 4016)
_TOO_LONG = 4010
_BAD_TOKEN = 4100
_CAUSES: dict[tuple[int, ...], tuple[ModelFailure, str]] = {
    (_BAD_TOKEN,): (
        ModelFailure.REFUSED,
        "the token has expired or is wrong: a personal token lasts at most 30 days, and works only on the host "
        "that made it (api.coze.cn or api.coze.com)",
    ),
    (4101,): (ModelFailure.REFUSED, "the token has no permission to chat with this bot"),
    (4006,): (ModelFailure.REFUSED, "there is no such bot_id on this host"),
    (4015,): (ModelFailure.REFUSED, "the bot is not published to the API channel"),
    (4011, 4019, 4022): (ModelFailure.REFUSED, "the account is unpaid"),
    (4008, 4009, 4020): (ModelFailure.THROTTLED, "a limit of the plan was reached"),
}


class Coze(AppProtocol):
    async def chat(self, thread: AppThread, request: AppRequest, on_start: OnStart) -> AppAnswer:
        body = {
            "bot_id": self.settings.bot_id,
            "user_id": thread.user,
            "stream": True,
            "auto_save_history": True,
            "additional_messages": [{"role": "user", "type": "question", **await self._content(request)}],
            "custom_variables": dict(request.inputs),
        }
        query = {"conversation_id": thread.conversation} if thread.conversation else {}
        messages = []
        async with self.stream("/v3/chat", params=query, json=body) as response:
            async for event, data in self.events(response):
                match event:
                    case "conversation.chat.created":
                        await on_start(AppChat(str(data["conversation_id"]), str(data["id"])))
                    case "conversation.message.completed":
                        messages.append(data)
                    case "conversation.chat.completed":
                        return _answer(data, messages)
                    case "conversation.chat.failed" | "conversation.chat.requires_action":
                        raise _unfinished(data, response)
                    case "error":
                        raise _error(data, response)
        raise cut_short()

    async def fetch(self, user: str, chat: AppChat) -> AppAnswer | None:
        response = await self.http.get("/v3/chat/retrieve", params=_ids(chat))
        found = self.body_of(response)["data"]
        if found["status"] in ("created", "in_progress"):
            return None
        if found["status"] != "completed":
            raise _unfinished(found, response)
        return _answer(found, (await self.call("GET", "/v3/chat/message/list", params=_ids(chat)))["data"])

    async def cancel(self, user: str, chat: AppChat) -> None:
        await self.call("POST", "/v3/chat/cancel", json=_ids(chat))

    async def check(self, inputs: Sequence[Mapping[str, str]]) -> str:
        """Only a chat shows that the token may chat, and that the account is paid."""

        async def ignore(_: AppChat) -> None:
            pass

        await self.chat(AppThread("kefu-doctor"), AppRequest("你好"), ignore)
        is_personal = self.settings.api_key.get_secret_value().startswith("pat_")
        return "Coze answers" + "; its personal token lasts at most 30 days, so prefer a service token" * is_personal

    def body_of(self, response: httpx2.Response) -> dict[str, Any]:
        body = json_object(response)
        if body.get("code") or not response.is_success:
            raise _error(body, response)
        return body

    async def _content(self, request: AppRequest) -> dict[str, str]:
        if not request.images:
            return {"content_type": "text", "content": request.text}
        parts = [{"type": "text", "text": request.text}]
        for image in request.images:
            uploaded = await self.upload("/v1/files/upload", image)
            parts.append({"type": "image", "file_id": str(uploaded["data"]["id"])})
        return {"content_type": "object_string", "content": json.dumps(parts, ensure_ascii=False)}


def _ids(chat: AppChat) -> dict[str, str]:
    return {"conversation_id": chat.conversation, "chat_id": chat.id}


def _answer(chat: Mapping[str, Any], messages: Iterable[Mapping[str, Any]]) -> AppAnswer:
    texts = (one["content"] for one in messages if one["type"] == "answer" and one["content_type"] == "text")
    return AppAnswer(text="\n\n".join(texts), tokens=(chat.get("usage") or {}).get("token_count") or 0)


def _unfinished(chat: Mapping[str, Any], response: httpx2.Response) -> ModelFailed:
    if chat["status"] == "requires_action":
        return OneOffFailure(ModelFailure.REFUSED, "the bot waits for a local plugin, and Kefu runs none")
    return _error(chat.get("last_error") or {"msg": chat["status"]}, response)


def _error(body: Mapping[str, Any], response: httpx2.Response) -> ModelFailed:
    status = response.status_code
    code = int(body.get("code") or 0)
    # An expired token also comes under other codes, with this status.
    known = _BAD_TOKEN if status == 401 and code != 4101 else code
    by_default = failure_of(status) if status >= 400 else ModelFailure.UNAVAILABLE, body.get("msg") or "no cause given"
    failure, cause = next((found for codes, found in _CAUSES.items() if known in codes), by_default)
    detail = f"Coze {code or f'HTTP {status}'} (log id {response.headers.get('x-tt-logid', 'none')}): {cause}"
    if code in _START_ANEW:
        return ConversationGone(failure, detail)
    return OneOffFailure(ModelFailure.REFUSED, detail) if code == _TOO_LONG else ModelFailed(failure, detail)
