"""What WeChat's and WeCom's error codes mean for a reply, and the catalogue's advice for each."""

from bot.channels.adapter import ChannelError
from bot.wire.delivery import DeliveryReason

STALE_TOKEN = (40001, 40014, 42001)
REPEATED_MSGID = 95033
WRONG_SESSION_STATE = 95018

_REASONS = {
    DeliveryReason.ALLOWANCE_SPENT: (45047, 95001),
    DeliveryReason.WINDOW_CLOSED: (45015, 95002, 95013, WRONG_SESSION_STATE),
    DeliveryReason.UNREACHABLE: (-1, 40014, 42001, 45009, 45011, 45033),
    DeliveryReason.BAD_RECIPIENT: (40003, 40096),
    DeliveryReason.FILE_TYPE: (40004, 40005),
    DeliveryReason.FILE_SIZE: (40006, 40009, 40011, 45001),
}
_ADVICE = {
    "channel.wechat.wrong_secret": (40001, 40091, 40125),
    "channel.wechat.wrong_id": (40013,),
    "channel.wechat.ip_not_allowed": (40164,),
    "channel.wechat.unverified": (48001,),
    "channel.wechat_kf.ip_not_trusted": (60020,),
    "channel.wechat_kf.not_allowed": (48002, 95017),
    "channel.wechat_kf.no_account": (48007, 95000, 95004),
}
# The `fail_type` of a `msg_send_fail` event.
_LATE_FAILURES = {
    1: (DeliveryReason.BAD_SETUP, "channel.wechat_kf.no_account"),
    2: (DeliveryReason.BAD_SETUP, "channel.wechat_kf.not_allowed"),
    4: (DeliveryReason.WINDOW_CLOSED, None),
    5: (DeliveryReason.WINDOW_CLOSED, None),
    6: (DeliveryReason.ALLOWANCE_SPENT, None),
    7: (DeliveryReason.BAD_SETUP, "channel.wechat_kf.unverified"),
    8: (DeliveryReason.BAD_SETUP, "channel.wechat_kf.unverified"),
    9: (DeliveryReason.BAD_SETUP, "channel.wechat_kf.unverified"),
    10: (DeliveryReason.BLOCKED, None),
}


class WeChatError(ChannelError):
    """An answer with an `errcode`. `otherwise` is the reason for a code that is not known here."""

    def __init__(self, code: int, message: str, otherwise: DeliveryReason) -> None:
        advice = next((advice for advice, codes in _ADVICE.items() if code in codes), None)
        reason = next((reason for reason, codes in _REASONS.items() if code in codes), otherwise)
        super().__init__(DeliveryReason.BAD_SETUP if advice else reason, f"{code} {message}".strip(), advice)
        self.code = code


def late_failure(fail_type: int) -> tuple[DeliveryReason, str | None]:
    return _LATE_FAILURES.get(fail_type, (DeliveryReason.REJECTED, None))


def bad_callback(advice: str) -> ChannelError:
    return ChannelError(DeliveryReason.BAD_SETUP, advice=advice)
