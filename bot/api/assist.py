"""The language model's help with a reply. With no model, each route gives `no_model`."""

from collections.abc import Awaitable, Callable

from bot.desk import assist
from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.wire.assist import Assistance, MessageToTranslate, ReplyToTranslate, SummaryWanted

routes = Routes()


@routes.add("POST", "/conversations/{id}/assist/draft", Access.STAFF)
async def draft_reply(call: Call, id: str) -> Assistance:
    """From the knowledge base, the customer's own orders and their tickets, under the guards of the bot's replies."""
    return await _help(call, assist.draft, id)


@routes.add("POST", "/conversations/{id}/assist/summary", Access.STAFF)
async def summarise_conversation(call: Call, id: str, body: SummaryWanted) -> Assistance:
    return await _help(call, assist.summary, id, body)


@routes.add("POST", "/conversations/{id}/assist/translation", Access.STAFF)
async def translate_reply(call: Call, id: str, body: ReplyToTranslate) -> Assistance:
    """Of what an agent means to send. A text that is already in that language gives `same_language`."""
    return await _help(call, assist.translated_reply, id, body)


@routes.add("POST", "/conversations/{id}/assist/reading", Access.STAFF)
async def translate_message(call: Call, id: str, body: MessageToTranslate) -> Assistance:
    """Of a message in the transcript, for the agent to read."""
    return await _help(call, assist.translated_message, id, body)


async def _help(call: Call, work: Callable[..., Awaitable[Assistance]], *arguments: object) -> Assistance:
    context = call.context
    if context.dialogues.model is None:
        raise Refusal("no_model", "no language model is connected; see [llm] in the settings")
    await context.rates.count("requests for help", call.staff.id, context.settings.limits.assists_per_minute)
    model = context.dialogues.model.begin()
    try:
        return await work(context.dialogues, model, *arguments)
    finally:
        context.metrics.count_tokens(model.tokens)
