"""Coze and Dify at HTTP, with the stream shapes and the errors that their manuals give."""

import asyncio
import contextlib
import itertools
import json

from aiohttp import web

from bot.settings.apps import AppSettings
from tests.support.server import free_port

KEY = "pat_0123456789secret"
BOT = "7379462189365198898"


class StandIn:
    """Answers with `says`. `script` replaces the next replies: an HTTP response, or the events after the first."""

    says = "这款茶用 85 度的水冲泡。"

    async def __aenter__(self):
        self.asks, self.stopped, self.uploads, self.script = [], [], [], []
        self.conversations, self.chats, self.ids = {}, {}, map(str, itertools.count(7381473525342978089))
        self.may_answer = asyncio.Event()
        self.may_answer.set()
        self.url = f"http://127.0.0.1:{(port := free_port())}"

        @web.middleware
        async def authorised(request, handler):
            token = request.headers.get("Authorization")
            return await handler(request) if token == f"Bearer {KEY}" else self.bad_token(token)

        app = web.Application(middlewares=[authorised])
        app.add_routes(self.routes())
        self.runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", port).start()
        return self

    async def __aexit__(self, *_):
        await self.runner.cleanup()

    async def stream(self, request, chat, first, rest):
        """The reply is finished and kept even if its reader has gone."""
        scripted = self.script.pop(0) if self.script else None
        if isinstance(scripted, web.Response):
            return scripted
        self.chats[chat["id"]] = chat
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "x-tt-logid": "20260LOG"})
        await response.prepare(request)
        await response.write(self.framed(first, chat))
        while not self.may_answer.is_set():
            with contextlib.suppress(ConnectionError):
                await response.write(b"event: ping\n\n")
            await asyncio.sleep(0.02)
        chat["answer"] = self.says
        sent = b"".join(self.framed(event, chat) for event in (rest() if scripted is None else scripted)).rstrip()
        with contextlib.suppress(ConnectionError):
            # In pieces that end inside characters.
            for start in range(0, len(sent), size := max(len(sent) // 20, 7)):
                await response.write(sent[start : start + size])
                await asyncio.sleep(0)
        return response

    async def upload(self, request):
        form = await request.post()
        self.uploads.append((form["file"].file.read(), form.get("user")))
        return web.json_response(self.uploaded)


def coze_error(code, msg="error", status=200):
    return web.json_response({"code": code, "msg": msg}, status=status, headers={"x-tt-logid": "20260LOG"})


def coze_message(content, type="answer", content_type="text", event="completed"):
    fields = {"role": "assistant", "type": type, "content": content, "content_type": content_type}
    return f"conversation.message.{event}", fields


COZE_END = [("conversation.chat.completed", {"status": "completed", "usage": {"token_count": 633}}), ("done", "[DONE]")]


class CozeStandIn(StandIn):
    uploaded = {"code": 0, "data": {"id": "736949598110202"}}

    def settings(self, **more):
        return AppSettings(**{"provider": "coze", "base_url": self.url, "api_key": KEY, "bot_id": BOT} | more)

    def routes(self):
        return [
            web.post("/v3/chat", self.chat),
            web.post("/v3/chat/cancel", self.cancel),
            web.route("*", "/v3/chat/retrieve", self.retrieve),
            web.get("/v3/chat/message/list", self.messages),
            web.post("/v1/files/upload", self.upload),
        ]

    def bad_token(self, token):
        return coze_error(4100, f"authentication is invalid: {token}", 401)

    def framed(self, event, chat):
        name, data = event
        ids = {"id": chat["id"], "conversation_id": chat["conversation"]}
        data = ids | data if data and isinstance(data, dict) else data
        return f"event:{name}\ndata:{json.dumps(data, ensure_ascii=False)}\n\n".encode()

    def said(self, event="completed"):
        return [
            coze_message(self.says, event=event),
            coze_message('{"msg_type":"generate_answer_finish"}', "verbose"),
            coze_message("还有别的茶吗？", "follow_up"),
        ]

    async def chat(self, request):
        body, conversation = await request.json(), request.query.get("conversation_id")
        if body["bot_id"] != BOT:
            return coze_error(4006)
        if conversation and conversation not in self.conversations:
            return coze_error(4002)
        if any(one["conversation"] == conversation and "answer" not in one for one in self.chats.values()):
            return coze_error(4016)
        conversation = conversation or next(self.ids)
        self.conversations[conversation] = body["user_id"]
        text, inputs = body["additional_messages"][-1]["content"], body["custom_variables"]
        self.asks.append({"text": text, "user": body["user_id"], "conversation": conversation, "inputs": inputs})
        chat, first = {"id": next(self.ids), "conversation": conversation}, {"status": "created"}
        return await self.stream(
            request,
            chat,
            ("conversation.chat.created", first),
            lambda: [self.said("delta")[0], *self.said(), *COZE_END],
        )

    async def cancel(self, request):
        self.stopped.append(self.chats.pop((await request.json())["chat_id"]))
        return web.json_response({"code": 0, "data": {"status": "canceled"}})

    async def retrieve(self, request):
        status = "completed" if "answer" in self.chats[request.query["chat_id"]] else "in_progress"
        return web.json_response({"code": 0, "msg": "", "data": {"status": status}})

    async def messages(self, _):
        return web.json_response({"code": 0, "msg": "", "data": [data for _, data in self.said()]})


def dify_error(status, code, message="error"):
    return web.json_response({"status": status, "code": code, "message": message}, status=status)


def dify_piece(answer, event="message"):
    return {"event": event, "answer": answer}


def dify_end(*cited):
    resources = [{"document_name": "售后.md", "content": text, "score": 0.9} for text in cited]
    return {"event": "message_end", "metadata": {"usage": {"total_tokens": 633}, "retriever_resources": resources}}


class DifyStandIn(StandIn):
    uploaded = {"id": "72fa9618-8f89-4a37-9b33-7e1178a24a67"}
    mode, required = "advanced-chat", False

    def settings(self, **more):
        return AppSettings(**{"provider": "dify", "base_url": f"{self.url}/v1/", "api_key": KEY} | more)

    def routes(self):
        return [
            web.post("/v1/chat-messages", self.chat),
            web.post("/v1/chat-messages/{task}/stop", self.stop),
            web.get("/v1/messages", self.messages),
            web.get("/v1/info", self.info),
            web.get("/v1/parameters", self.parameters),
            web.post("/v1/files/upload", self.upload),
        ]

    def bad_token(self, token):
        return dify_error(401, "unauthorized", f"Access token is invalid: {token}")

    def framed(self, event, chat):
        ids = {"conversation_id": chat["conversation"], "message_id": chat["id"]}
        task = {} if event["event"] == "error" else {"task_id": f"task-{chat['id']}"}
        return f"data: {json.dumps(ids | task | event, ensure_ascii=False)}\n\n".encode()

    async def chat(self, request):
        body = await request.json()
        if body["response_mode"] != "streaming" or not (body["query"] and isinstance(body["inputs"], dict)):
            return dify_error(400, "invalid_param")
        conversation = body["conversation_id"]
        if conversation and self.conversations.get(conversation) != body["user"]:
            return dify_error(404, "not_found", "Conversation Not Exists.")
        conversation = conversation or next(self.ids)
        self.conversations[conversation] = body["user"]
        self.asks.append({"text": body["query"], "conversation": conversation} | body)
        chat = {"id": next(self.ids), "conversation": conversation, "user": body["user"]}
        return await self.stream(
            request,
            chat,
            {"event": "workflow_started"},
            lambda: [dify_piece(self.says[:3]), dify_piece(self.says[3:]), dify_end(), {"event": "workflow_finished"}],
        )

    async def stop(self, request):
        chat = self.chats[request.match_info["task"].removeprefix("task-")]
        if chat["user"] == (await request.json())["user"]:
            self.stopped.append(chat)
        return web.json_response({"result": "success"})

    async def messages(self, request):
        whose = request.query["conversation_id"], request.query["user"]
        theirs = [one for one in self.chats.values() if (one["conversation"], one["user"]) == whose]
        return web.json_response({"data": [{"id": one["id"], "answer": one.get("answer", "")} for one in theirs]})

    async def info(self, _):
        return web.json_response({"name": "茶小二", "mode": self.mode})

    async def parameters(self, _):
        return web.json_response({"user_input_form": [{"text-input": {"variable": "tier", "required": self.required}}]})
