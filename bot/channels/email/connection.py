"""What IMAP and SMTP share: checking the server's certificate, and naming the cause of a failure."""

import socket
import ssl
from functools import cache
from pathlib import Path

from bot.channels.adapter import ChannelError
from bot.channels.email.settings import MailServer
from bot.wire.delivery import DeliveryReason

TIMEOUT_S = 30

_ADVICE_BY_CAUSE = (
    (ssl.SSLCertVerificationError, "certificate"),
    (ssl.SSLError, "tls"),
    (socket.gaierror, "host"),
)
_TAKE_A_CODE = (".qq.com", ".163.com", ".126.com", ".yeah.net")


@cache
def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Blocks."""
    return ssl.create_default_context(cafile=ca_file)


def failure(server: MailServer, reason: DeliveryReason, said: object, advice: str | None = None) -> ChannelError:
    detail = f"{server.protocol} {server.host}:{server.port}: {' '.join(str(said).split())}"
    return ChannelError(reason, detail, advice and f"channel.email.advice.{advice}")


def no_connection(server: MailServer, error: BaseException) -> ChannelError:
    for cause in filter(None, (error, error.__cause__)):
        if advice := next((advice for kind, advice in _ADVICE_BY_CAUSE if isinstance(cause, kind)), None):
            return failure(server, DeliveryReason.BAD_SETUP, cause, advice)
    return failure(server, DeliveryReason.UNREACHABLE, str(error) or type(error).__name__, "connect")


def login_refused(server: MailServer, said: str) -> ChannelError:
    takes_a_code = server.host.endswith(_TAKE_A_CODE) or "授权码" in said or "authorized code" in said.lower()
    return failure(server, DeliveryReason.BAD_SETUP, said, "code" if takes_a_code else "login")
