"""The connection test names the cause, on the set-up page and in `kefu doctor`."""

import asyncio

import pytest

from bot.channels.adapter import ChannelError
from bot.channels.wechat.accounts import OfficialAccount
from bot.channels.wechat.settings import WeChatSettings
from tests.channels.wechat.stand_in import SECRET
from tests.support.server import free_port

ACCOUNT_FAULTS = [
    ("secret", "reset", "secret is wrong"),
    ("account_id", "another", "AppID"),
    ("ip_allowed", False, "IP address"),
    ("verified", False, "verification"),
]
KF_FAULTS = [*ACCOUNT_FAULTS[:3], ("app_allowed", False, "may not call"), ("managed", {"wk": False}, "manages no")]


async def test_each_fault_is_named_and_no_customer_hears_of_the_test(service, desk, monkeypatch):
    async def error():
        return (await desk.agent.http("POST", f"/channels/{service.channel}/test")).get("error")

    for name, value, advice in KF_FAULTS if service.channel == "wechat_kf" else ACCOUNT_FAULTS:
        with monkeypatch.context() as patch:
            patch.setattr(service, name, value)
            found = await error()
        assert advice in found["advice"]["en"] and found["advice"]["zh"]
        assert name != "ip_allowed" or "203.0.113.7" in found["detail"]
    assert await error() is None
    assert "connection-test" not in service.shown


async def test_the_doctor_names_each_channels_fault(services, kefu, monkeypatch):
    monkeypatch.setattr(services["wechat"], "verified", False)
    monkeypatch.setattr(services["miniprogram"], "secret", "reset")
    monkeypatch.setattr(services["wechat_kf"], "ip_allowed", False)
    done = await asyncio.to_thread(kefu.kefu, "doctor", check=False)
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode and all(words in said for words in ("verification", "secret is wrong", "trusted IPs"))
    assert SECRET not in said + kefu.log.read_text()


async def test_a_service_that_is_down_is_unreachable(account):
    adapter = OfficialAccount(WeChatSettings(**account.settings | {"api_base": f"http://127.0.0.1:{free_port()}"}))
    with pytest.raises(ChannelError, match="Cannot connect") as caught:
        await adapter.check()
    await adapter.close()
    assert caught.value.reason == "unreachable"
