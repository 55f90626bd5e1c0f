"""A backup and `kefu db copy` are both made by `copy_store`."""

from bot.channels import senders
from bot.channels.adapter import IncomingFile
from bot.conversation import files
from bot.settings import Settings
from bot.store import channels
from bot.store.connect import open_database
from bot.store.copy import copy_store
from bot.wire.integrations import ChannelCustomer
from tests.channels.rig import Rig, message, reply
from tests.support import files as samples


async def test_a_copy_sends_what_was_held_and_keeps_links_cursors_files_and_what_was_seen(rig, service, tmp_path):
    late = message("发票", at=1, files=(IncomingFile("发票.pdf", samples.pdf()),))
    await rig.do(senders.link, "chat", "u1", ChannelCustomer(id="c1"))
    rig.store.write_now(channels.add_to_state, "chat", {"cursor": "c7"})
    assert await rig.receive(late, bot=[reply("收到了")]) == []

    with open_database(Settings(data=tmp_path)) as copy:
        copy_store(rig.store, copy)
        moved = Rig(copy, rig.committer.settings, service)
        assert await moved.receive(late, message("在吗")) == ["收到了"]
        assert (moved.said(), moved.conversation().customer_id) == (["发票", "在吗"], "c1")
        assert copy.read_now(channels.state_of, "chat") == {"cursor": "c7"}
        [kept] = moved.log()[0].attachments
        assert b"".join([chunk async for chunk in files.chunks(copy, kept)]) == samples.pdf()
