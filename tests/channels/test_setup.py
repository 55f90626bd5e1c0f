"""Setting a channel up, and pulling it on one worker."""

import pytest

from bot.channels import pulling, setup
from bot.channels.adapter import ChannelError
from bot.channels.pulling import Pullers
from bot.refusal import Refusal
from bot.settings import load_settings
from bot.wire.delivery import DeliveryReason as Reason
from tests.support.clients import until


def save(rig, **values):
    rig.store.write_now(setup.save, rig.committer.settings, "chat", values)


def view(rig):
    return rig.store.read_now(setup.view, rig.committer.settings, "chat")


async def test_the_page_sets_up_every_worker_and_never_gives_a_secret_back(worker):
    rig, other = worker(channels={}), worker(channels={})
    assert await other.channels.adapter("chat") is None
    save(rig, secret="hush-hush", port="8443")
    assert (await other.channels.adapter("chat")).settings.port == 8443
    assert [(one.name, one.kind, one.value, one.is_set) for one in view(rig).fields] == [
        ("secret", "secret", None, True),
        ("host", "text", "chat.example", False),
        ("port", "number", "8443", True),
        ("mode", "choice", "safe", False),
    ]
    save(rig, secret="", host="chat.example", mode="plain")
    await other.channels.refresh()
    assert other.channels.running["chat"].settings.secret.get_secret_value() == "hush-hush"
    for values, field in [
        ({"host": "mine.example"}, "secret"),
        ({"port": "x"}, "port"),
        ({"api_base": "x"}, "api_base"),
    ]:
        with pytest.raises(Refusal, match=f"^{field}: "):
            save(rig, **values)
    rig.store.write_now(setup.remove, rig.committer.settings, "chat")
    await other.channels.refresh()
    assert (other.channels.running, view(rig).source) == ({}, None)


async def test_a_test_shows_its_error_until_it_works(rig):
    rig.service.faults = [ChannelError(Reason.BAD_SETUP, "40125", advice="channels.choose")]
    await rig.channels.test("chat")
    assert (view(rig).error.detail, view(rig).error.advice.keys()) == ("40125", {"zh", "en"})
    await rig.channels.test("chat")
    assert (view(rig).error, view(rig).source) == (None, "settings")
    with pytest.raises(Refusal, match="change it there"):
        save(rig, secret="other")


@pytest.mark.parametrize("secret", ["0123", "123456", "1e5", "true", "null", "[1]", '"quoted"'])
def test_a_secret_from_the_environment_stays_as_it_is_written(service, tmp_path, monkeypatch, secret):
    monkeypatch.setenv("KEFU_CHANNELS__CHAT__SECRET", secret)
    (tmp_path / "kefu.toml").write_text("[channels.chat]\nport = 1")
    settings = load_settings(tmp_path)
    checked = setup.checked("chat", settings.channels["chat"])
    assert (checked.secret.get_secret_value(), checked.port) == (secret, 1)
    assert "channels=" not in repr(settings)


@pytest.mark.parametrize("channels", [{"chat": {"port": 1}}, {"chat": {"secret": "s", "prot": 1}}, {"other": {"a": 1}}])
def test_wrong_settings_are_refused_by_name(service, tmp_path, channels):
    with pytest.raises(Refusal, match=r"wrong settings for channels\."):
        setup.check_settings(load_settings(tmp_path).model_copy(update={"channels": channels}))


async def test_one_worker_pulls_and_another_can_ask_it_to_or_take_over(rig, worker, monkeypatch):
    monkeypatch.setattr(pulling, "REST_AFTER_FAILURES_S", (600,))
    service, other = rig.service, worker()
    service.pull_every_s, service.faults = 600, [ConnectionError()]
    first, second = Pullers(rig.channels), Pullers(other.channels)
    await first.keep_up(), await second.keep_up()
    assert (await until(lambda: view(rig).error)).during == "pull"
    await (await other.inbox()).pull_soon()
    await second.keep_up(), await first.keep_up()
    await until(lambda: not view(rig).error)
    await first.close(), await second.keep_up()
    await until(lambda: len(service.pulls) == 3)
    await second.close()
    assert service.pulls == [rig.channels.running["chat"]] * 2 + [other.channels.running["chat"]]
