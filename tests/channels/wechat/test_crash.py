"""kill -9 at each step between receiving and replying."""

import contextlib

from tests.channels.wechat.desk import ANSWER, QUESTION
from tests.support import files
from tests.support.clients import until


async def test_a_crash_loses_no_reply_and_repeats_only_a_send_that_has_no_id(services, kefu, desk):
    phones = {}
    with contextlib.ExitStack() as stack:

        async def stop_at(service, path, moment, act):
            stack.enter_context(service.stalling(path, moment, lost=True))
            await act(phone := phones.setdefault((service.channel, path, moment), service.phone()))
            await until(lambda: service.stalled)
            return phone

        for service in services.values():
            await stop_at(service, service.send_path, "after", lambda phone: phone.say(QUESTION))
            await stop_at(service, service.send_path, "before", lambda phone: phone.say(QUESTION))
            phone = await stop_at(service, "media/get", "before", lambda p: p.send_file("image", files.picture()))
            await phone.say(QUESTION)
        await stop_at(services["wechat_kf"], "kf/sync_msg", "after", lambda phone: phone.say(QUESTION))
        kefu.kill()

    await kefu.start()
    await desk.agent.connect()
    for (channel, path, moment), phone in phones.items():
        await desk.find(phone)
        answer = await desk.reads(phone, ANSWER, role="bot")
        await desk.delivery(phone, answer["text"], "delivered")
        # WeChat took this send and Kefu never heard so. Only 微信客服 knows a send when it comes again.
        is_repeated = (path, moment) == ("message/custom/send", "after")
        assert phone.times(answer["text"]) == 1 + is_repeated, (channel, path, moment)
        assert path != "media/get" or (await desk.attachment(phone))["kind"] == "image"
