"""The cipher and the bodies, with no server."""

import pytest
from pydantic import SecretStr, ValidationError

from bot.channels.adapter import ChannelError
from bot.channels.wechat.bodies import fields_of
from bot.channels.wechat.cipher import SafeMode
from bot.channels.wechat.settings import WeChatSettings
from tests.channels.wechat.stand_in import AES_KEY, TOKEN, encrypt, xml
from tests.channels.wechat.wechat_stand_in import OfficialAccountStandIn

SERVICE = OfficialAccountStandIn()
SAFE_MODE = SafeMode(SecretStr(TOKEN), SecretStr(AES_KEY), SERVICE.account_id)


def advice(call, *args):
    with pytest.raises(ChannelError) as caught:
        call(*args)
    return caught.value.advice


def test_a_published_address_check_is_read():
    """The vector is from the tests of wechatpy (MIT)."""
    key = SecretStr("kWxPEV2UEDyxWpmPdKC3F4dgPDmOvfKX1HGnEUDS1aR")
    safe_mode = SafeMode(SecretStr("123456"), key, "wx49f0ab532d5d035a")
    echo = "4ByGGj+sVCYcvGeQYhaKIk1o0pQRNbRjxybjTGblXrBaXlTXeOo1+bXFXDQQb1o6co6Yh9Bv41n7hOchLF6p+Q=="
    query = {"msg_signature": "dd6b9c95b495b3f7e2901bfbc76c664930ffdb96", "timestamp": "1411443780"}
    assert safe_mode.decrypt(echo).isdigit()
    # The signature holds, and only its age is refused.
    assert advice(safe_mode.open, query | {"nonce": "437374425"}, echo) == "channel.wechat.wrong_clock"
    assert advice(safe_mode.open, query | {"nonce": "437374424"}, echo) == "channel.wechat.wrong_token"


def test_every_length_of_padding_is_removed():
    for length in range(33):
        message = "包邮" + "x" * length
        assert SAFE_MODE.open(*SERVICE.sealed(message)).decode() == message


@pytest.mark.parametrize(
    ("sealing", "expected"),
    [
        ({"token": "another"}, "channel.wechat.wrong_token"),
        ({"aes_key": "b" * 43}, "channel.wechat.wrong_aes_key"),
        ({"receiver": "wx00000000000000ff"}, "channel.wechat.other_account"),
        ({"age_s": 3600}, "channel.wechat.wrong_clock"),
        ({"age_s": -3600}, "channel.wechat.wrong_clock"),
    ],
)
def test_a_callback_that_does_not_fit_names_the_setting(sealing, expected):
    assert advice(SAFE_MODE.open, *SERVICE.sealed("你好", **sealing)) == expected


def test_the_signature_covers_the_message():
    query, _ = SERVICE.sealed("你好")
    assert advice(SAFE_MODE.open, query, encrypt("退款", SERVICE.account_id)) == "channel.wechat.wrong_token"
    assert advice(SAFE_MODE.open, query | {"msg_signature": "签名"}, "") == "channel.wechat.wrong_token"


@pytest.mark.parametrize("ciphertext", ["", "AAAA", "not base64", "密文"])
def test_what_is_no_ciphertext_is_refused(ciphertext):
    assert advice(SAFE_MODE.decrypt, ciphertext) == "channel.wechat.wrong_aes_key"


def test_xml_and_json_give_the_same_fields():
    expected = {"Content": "a <b> & 包邮", "MsgId": "18446744073709551615"}
    assert fields_of(xml(expected).encode()) == expected
    assert fields_of('{"Content": "a <b> & 包邮", "MsgId": 18446744073709551615, "List": [1]}'.encode()) == expected


def test_a_pasted_control_character_does_not_lose_the_message():
    assert fields_of(xml({"Content": "包\x14邮"}).encode()) == {"Content": "包邮"}


@pytest.mark.parametrize(
    "body", ['<!DOCTYPE xml [<!ENTITY a "b">]><xml><A>&a;</A></xml>', "<xml><A>", "", "[1]", '{"a":' * 5000]
)
def test_a_body_with_a_dtd_or_no_shape_is_refused(body):
    assert advice(fields_of, body.encode()) == "channel.wechat.unreadable"


def test_a_key_that_was_copied_short_is_refused_at_once():
    with pytest.raises(ValidationError, match="43"):
        WeChatSettings(app_id="wx1", secret="s", token="t", aes_key=AES_KEY[:-1])
