"""Reading a mailbox. It is opened read-only, so people can go on using it. Everything here blocks."""

import ast
import contextlib
import re
import socket
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientAbortError, IMAPClientError, LoginError
from pydantic import BaseModel

from bot.channels.email.connection import TIMEOUT_S, failure, login_refused, no_connection, tls_context
from bot.channels.email.decoding import decode
from bot.channels.email.settings import EmailSettings
from bot.wire.delivery import DeliveryReason

# Of a mail that is too large: enough for its headers and its text, which come before the files.
_OPENING_BYTES = 256_000
_DAY_S = 86_400
_BYTES_LITERAL = re.compile(r"""b('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


class MailboxCursor(BaseModel, frozen=True):
    uid_validity: int
    # The last that was dealt with.
    uid: int
    # Mail that the server received before this is old, even when somebody moves it into the folder.
    since: float
    # When the server received the newest mail that was dealt with.
    latest: float


class FetchedMail(NamedTuple):
    # Empty for a mail that is old or has been deleted.
    raw: bytes
    is_whole: bool
    cursor: MailboxCursor


class Mailbox:
    """One connection, kept between polls because providers limit logins."""

    def __init__(self, settings: EmailSettings) -> None:
        self._settings = settings
        self._client: IMAPClient | None = None

    def new_mail(self, cursor: MailboxCursor | None) -> tuple[MailboxCursor, list[int]]:
        """Where to go on from, and the UIDs after that. With no cursor it starts at the end."""
        if self._client:
            # Servers drop a connection when they please, which is no fault.
            try:
                self._client.noop()
            except (OSError, IMAPClientError):
                self.close()
        with self._connected() as client:
            folder = self._examine(client)
            validity = folder.get(b"UIDVALIDITY", 0)
            if cursor is None:
                # NetEase gives no UIDNEXT.
                last = folder.get(b"UIDNEXT", 0) - 1 if b"UIDNEXT" in folder else max(client.search("ALL"), default=0)
                now = int(time.time())
                # The day allows for the server's clock.
                return MailboxCursor(uid_validity=validity, uid=last, since=now - _DAY_S, latest=now), []
            if cursor.uid_validity != validity:
                # The folder was rebuilt. Its recent mail is read again, and repeats are known by their ids.
                uids = sorted(client.search(["SINCE", datetime.fromtimestamp(cursor.latest - _DAY_S, UTC).date()]))
                start = uids[0] - 1 if uids else 0
                return MailboxCursor(uid_validity=validity, uid=start, since=cursor.latest, latest=cursor.latest), uids
            # `n:*` matches the newest mail even when its UID is below n.
            return cursor, sorted(uid for uid in client.search(["UID", f"{cursor.uid + 1}:*"]) if uid > cursor.uid)

    def fetch(self, uid: int, cursor: MailboxCursor) -> FetchedMail:
        with self._connected() as client:
            facts = client.fetch(uid, ["RFC822.SIZE", "INTERNALDATE"]).get(uid, {})
            received = date.timestamp() if (date := facts.get(b"INTERNALDATE")) else time.time()
            after = cursor.model_copy(update={"uid": uid, "latest": max(cursor.latest, min(received, time.time()))})
            if not facts or received < cursor.since:
                return FetchedMail(b"", True, after)
            is_whole = facts.get(b"RFC822.SIZE", 0) <= self._settings.mail_bytes
            found = client.fetch(uid, ["BODY.PEEK[]" if is_whole else f"BODY.PEEK[]<0.{_OPENING_BYTES}>"]).get(uid, {})
            raw = next((value for name, value in found.items() if name.startswith(b"BODY[")), None)
            return FetchedMail(raw or b"", is_whole, after)

    def close(self) -> None:
        """From any thread. It ends a call that is waiting for the server."""
        client, self._client = self._client, None
        if client:
            with contextlib.suppress(OSError):
                client.socket().shutdown(socket.SHUT_RDWR)
            client.socket().close()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[IMAPClient]:
        server = self._settings.imap
        try:
            try:
                yield self._client or self._connect()
            except BaseException:
                self.close()
                raise
        except LoginError as error:
            raise login_refused(server, _words(error)) from error
        except CapabilityError as error:
            raise failure(server, DeliveryReason.BAD_SETUP, error, "tls") from error
        except (OSError, IMAPClientAbortError) as error:
            raise no_connection(server, error) from error
        except IMAPClientError as error:
            raise failure(server, DeliveryReason.UNREACHABLE, _words(error)) from error

    def _connect(self) -> IMAPClient:
        settings, server, tls = self._settings, self._settings.imap, tls_context(self._settings.ca_file)
        client = IMAPClient(server.host, server.port, ssl=not server.starts_plain, ssl_context=tls, timeout=TIMEOUT_S)
        self._client, client.normalise_times = client, False
        if server.starts_plain:
            client.starttls(tls)
        client.login(settings.login, settings.password.get_secret_value())
        if client.has_capability("ID"):
            # NetEase opens no folder for a client that has not named itself.
            client.id_({"name": "Kefu", "version": version("kefu")})
        return client

    def _examine(self, client: IMAPClient) -> dict[bytes, int]:
        """Before every search, since that is what shows new mail on some servers, and a new UIDVALIDITY on all."""
        try:
            return dict(client.select_folder(self._settings.folder, readonly=True))
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            advice = "unsafe_login" if "unsafe login" in str(error).lower() else "folder"
            raise failure(self._settings.imap, DeliveryReason.BAD_SETUP, _words(error), advice) from error


def _words(error: Exception) -> str:
    """imaplib gives a refusal as the repr of its bytes, which may be Chinese."""
    return _BYTES_LITERAL.sub(lambda found: decode(ast.literal_eval(found[0]), None), str(error))
