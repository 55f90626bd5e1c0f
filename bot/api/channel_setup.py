"""Setting up the channels that Kefu connects to, and saying who their senders are."""

from bot.channels import senders, setup
from bot.channels.adapters import ADAPTERS
from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.store import links
from bot.wire.channels import ChannelList, ChannelSetup, ChannelView
from bot.wire.integrations import ChannelCustomer

routes = Routes()

_SENDER_CHARS = 320


@routes.add("GET", "/channels", Access.ADMIN)
async def list_channels(call: Call) -> ChannelList:
    """Every channel that Kefu has, set up or not."""
    return ChannelList(items=[await _view(call, adapter.name) for adapter in ADAPTERS])


@routes.add("PUT", "/channels/{channel}", Access.ADMIN)
async def save_channel(call: Call, channel: str, body: ChannelSetup) -> ChannelView:
    """Every worker takes it up within a second."""
    await call.context.db.write(setup.save, call.context.settings, channel, body.values)
    await call.context.channels.refresh()
    return await _view(call, channel)


@routes.add("POST", "/channels/{channel}/test", Access.ADMIN)
async def try_channel(call: Call, channel: str) -> ChannelView:
    """Tries the saved settings. It works if the result has no `error`."""
    await call.context.channels.test(channel)
    return await _view(call, channel)


@routes.add("DELETE", "/channels/{channel}", Access.ADMIN)
async def remove_channel(call: Call, channel: str) -> None:
    """Its conversations stay, and replies to them are refused."""
    await call.context.db.write(setup.remove, call.context.settings, channel)
    await call.context.channels.refresh()


@routes.add("PUT", "/channels/{channel}/senders/{sender}", Access.SYSTEM)
async def link_sender(call: Call, channel: str, sender: str, body: ChannelCustomer) -> ChannelCustomer:
    """From now on this OpenID or verified address is that signed-in customer, and opens their orders."""
    await call.context.committer.commit(sender, senders.link, channel, _sender(channel, sender), body)
    return body


@routes.add("GET", "/channels/{channel}/senders/{sender}", Access.SYSTEM)
async def get_sender(call: Call, channel: str, sender: str) -> ChannelCustomer:
    who = await call.context.db.read(links.find, channel, _sender(channel, sender))
    if who is None:
        raise Refusal("not_found", "this sender is linked to no customer")
    return who


@routes.add("DELETE", "/channels/{channel}/senders/{sender}", Access.SYSTEM)
async def unlink_sender(call: Call, channel: str, sender: str) -> None:
    """Their next message starts a guest's conversation."""
    await call.context.committer.commit(sender, senders.link, channel, _sender(channel, sender), None)


async def _view(call: Call, name: str) -> ChannelView:
    return await call.context.db.read(setup.view, call.context.settings, name)


def _sender(channel: str, sender: str) -> str:
    if len(sender) > _SENDER_CHARS:
        raise Refusal("invalid", f"sender: at most {_SENDER_CHARS} characters")
    return sender.lower() if setup.adapter_type(channel).mails else sender
