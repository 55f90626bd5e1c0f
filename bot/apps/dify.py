"""Dify's service API, for Chatbot, Agent and Chatflow apps."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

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
from graph.model.values import Passage

_MOST_CITED, _CITED_CHARS = 5, 2000
_START_ANEW = ("not_found", "conversation_completed")
_NOT_FOR_CHAT = "it is a Workflow or a text generator, and Kefu needs a Chatbot, an Agent or a Chatflow"
_CAUSES = {
    "unauthorized": "the API key is wrong, has expired or was deleted",
    "not_chat_app": _NOT_FOR_CHAT,
    "rate_limit_error": "the plan's quota is used up",
    "provider_quota_exceeded": "the quota of the app's model is used up",
    "provider_not_initialize": "the app's model has no credentials",
}


class Dify(AppProtocol):
    async def chat(self, thread: AppThread, request: AppRequest, on_start: OnStart) -> AppAnswer:
        uploaded = [await self.upload("/files/upload", image, user=thread.user) for image in request.images]
        body = {
            "query": request.text,
            "user": thread.user,
            "inputs": dict(request.inputs),
            "conversation_id": thread.conversation,
            "response_mode": "streaming",
            "auto_generate_name": False,
            "files": [{"type": "image", "transfer_method": "local_file", "upload_file_id": f["id"]} for f in uploaded],
        }
        pieces: list[str] = []
        started = by_agent = False
        async with self.stream("/chat-messages", json=body) as response:
            async for _, data in self.events(response):
                if not started and data.get("task_id") and data.get("conversation_id"):
                    started = True
                    await on_start(AppChat(data["conversation_id"], data["message_id"], data["task_id"]))
                match event := data.get("event"):
                    case "message" | "agent_message" | "message_replace":
                        # An Agent ends by repeating the whole of its answer, and moderation replaces it.
                        if event == "message_replace" or (event == "message" and by_agent):
                            pieces.clear()
                        by_agent |= event == "agent_message"
                        pieces.append(data["answer"])
                    case "message_end":
                        return _answer("".join(pieces), data.get("metadata") or {})
                    case "workflow_paused":
                        raise OneOffFailure(ModelFailure.REFUSED, "the app waits for a person's input in Dify")
                    case "error":
                        raise _error(data, data.get("status") or 500)
        raise cut_short()

    async def fetch(self, user: str, chat: AppChat) -> AppAnswer | None:
        saved = await self.call("GET", "/messages", params={"conversation_id": chat.conversation, "user": user})
        message: dict[str, Any] = next((one for one in saved["data"] if one["id"] == chat.id), {})
        if message.get("status") == "error":
            raise ModelFailed(ModelFailure.UNAVAILABLE, f"Dify: {message.get('error')}")
        return _answer(message["answer"], message) if message.get("answer") else None

    async def cancel(self, user: str, chat: AppChat) -> None:
        await self.call("POST", f"/chat-messages/{quote(chat.task, safe='')}/stop", json={"user": user})

    async def check(self, inputs: Sequence[Mapping[str, str]]) -> str:
        info = await self.call("GET", "/info")
        if info.get("mode") in ("workflow", "completion"):
            raise ModelFailed(ModelFailure.REFUSED, _NOT_FOR_CHAT)
        form = (await self.call("GET", "/parameters"))["user_input_form"]
        required = [field["variable"] for control in form for field in control.values() if field.get("required")]
        if missing := [name for name in required if any(name not in given for given in inputs)]:
            raise ModelFailed(ModelFailure.REFUSED, f"it requires {', '.join(missing)}, which a node's `inputs` lack")
        return f"Dify answers, as {info['name']}"

    def body_of(self, response: httpx2.Response) -> dict[str, Any]:
        if not response.is_success:
            raise _error(json_object(response), response.status_code)
        return json_object(response)


def _answer(text: str, about: Mapping[str, Any]) -> AppAnswer:
    cited = [
        Passage(id=f"dify:{number}", title=one.get("document_name") or "", text=one["content"][:_CITED_CHARS])
        for number, one in enumerate((about.get("retriever_resources") or [])[:_MOST_CITED])
        if one.get("content")
    ]
    return AppAnswer(text=text, cited=tuple(cited), tokens=(about.get("usage") or {}).get("total_tokens") or 0)


def _error(body: Mapping[str, Any], status: int) -> ModelFailed:
    code = str(body.get("code") or "")
    cause = _CAUSES.get("unauthorized" if status == 401 else code) or body.get("message") or "check base_url"
    kind = ConversationGone if code in _START_ANEW else ModelFailed
    return kind(failure_of(status), f"Dify {code or f'HTTP {status}'}: {cause}")
