"""Handing a mail to the provider."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from aiosmtplib import SMTP, SMTPException, SMTPResponseException

from bot.channels.adapter import ChannelError
from bot.channels.email.connection import TIMEOUT_S, failure, login_refused, no_connection, tls_context
from bot.channels.email.decoding import decode
from bot.channels.email.settings import EmailSettings, MailServer
from bot.wire.delivery import DeliveryReason

_DATA_TIMEOUT_S = 100
_TOO_LARGE = 552


async def submit(settings: EmailSettings, recipient: str, mail: bytes) -> None:
    async with _ready(settings) as smtp:
        try:
            await smtp.rcpt(recipient)
        except SMTPResponseException as error:
            raise _refused(settings.smtp, error, DeliveryReason.BAD_RECIPIENT) from error
        try:
            await smtp.data(mail, timeout=_DATA_TIMEOUT_S)
        except SMTPResponseException as error:
            reason = DeliveryReason.FILE_SIZE if error.code == _TOO_LARGE else DeliveryReason.REJECTED
            raise _refused(settings.smtp, error, reason) from error


async def check(settings: EmailSettings) -> None:
    async with _ready(settings):
        pass


@contextlib.asynccontextmanager
async def _ready(settings: EmailSettings) -> AsyncIterator[SMTP]:
    """Logged in, with the sender accepted."""
    server = settings.smtp
    smtp = SMTP(
        hostname=server.host,
        port=server.port,
        local_hostname=settings.domain,
        use_tls=not server.starts_plain,
        start_tls=server.starts_plain,
        tls_context=await asyncio.to_thread(tls_context, settings.ca_file),
        timeout=TIMEOUT_S,
    )
    try:
        await smtp.connect()
        await _log_in(smtp, settings)
        try:
            await smtp.mail(settings.address)
        except SMTPResponseException as error:
            raise _refused(server, error, DeliveryReason.BAD_SETUP, "sender") from error
        yield smtp
        # The mail is accepted by now, and QQ is known to garble its goodbye.
        with contextlib.suppress(OSError, SMTPException):
            await smtp.quit(timeout=1)
    except (OSError, SMTPException) as error:
        raise no_connection(server, error) from error
    finally:
        smtp.close()


async def _log_in(smtp: SMTP, settings: EmailSettings) -> None:
    """With one method only. QQ hangs up after a refusal, so trying the next would hide the cause."""
    await smtp.ehlo()
    log_in = smtp.auth_plain if "plain" in smtp.server_auth_methods else smtp.auth_login
    try:
        await log_in(settings.login, settings.password.get_secret_value())
    except SMTPResponseException as error:
        if _will_pass(error):
            raise failure(settings.smtp, DeliveryReason.UNREACHABLE, _words(error)) from error
        raise login_refused(settings.smtp, _words(error)) from error


def _refused(
    server: MailServer, error: SMTPResponseException, reason: DeliveryReason, advice: str | None = None
) -> ChannelError:
    if _will_pass(error):
        return failure(server, DeliveryReason.UNREACHABLE, _words(error))
    return failure(server, reason, _words(error), advice)


def _will_pass(error: SMTPResponseException) -> bool:
    # QQ gives its rate limits a final code.
    return error.code < 500 or "frequency limited" in error.message.lower()


def _words(error: SMTPResponseException) -> str:
    return f"{error.code} {decode(error.message.encode('utf-8', 'surrogateescape'), None)}"
