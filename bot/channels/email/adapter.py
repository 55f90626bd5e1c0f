"""The email channel. The mail libraries are imported when it is first used, since every start imports this file."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot.channels.adapter import Adapter, Capabilities, Inbox, Outgoing
from bot.channels.email.settings import EmailSettings

# Base64 makes this 20 MB, which is as much as the strictest of the large providers takes.
_FILE_BYTES = 15_000_000
_TEXT_BYTES = 200_000
# Providers refuse an account that opens many connections.
_SENDS_AT_ONCE = 3


class EmailChannel(Adapter[EmailSettings]):
    name = "email"
    settings_model = EmailSettings
    mails = True

    def __init__(self, settings: EmailSettings) -> None:
        from bot.channels.email.arrivals import Arrivals
        from bot.channels.email.imap import Mailbox

        super().__init__(settings)
        self._mailbox, self._arrivals = Mailbox(settings), Arrivals(settings)
        # One thread, so that a cancelled pull ends before the next uses the connection.
        self._thread = ThreadPoolExecutor(1, "imap")
        self._sending = asyncio.Semaphore(_SENDS_AT_ONCE)

    @property
    def capabilities(self) -> Capabilities:
        files, gather_s = {"*": _FILE_BYTES}, self.settings.gather_s
        return Capabilities(text_bytes=_TEXT_BYTES, files=files, files_with_text=True, live=False, gather_s=gather_s)

    @property
    def pull_every_s(self) -> float:
        return self.settings.poll_s

    async def pull(self, inbox: Inbox) -> None:
        from bot.channels.email.imap import MailboxCursor

        run = partial(asyncio.get_running_loop().run_in_executor, self._thread)
        key = f"cursor:{self.settings.login}@{self.settings.imap_host}/{self.settings.folder}"
        stored = (await inbox.state()).get(key)
        cursor, uids = await run(self._mailbox.new_mail, MailboxCursor.model_validate_json(stored) if stored else None)
        if cursor.model_dump_json() != stored:
            await inbox.receive(state={key: cursor.model_dump_json()})
        for uid in uids:
            raw, is_whole, cursor = await run(self._mailbox.fetch, uid, cursor)
            arrivals = await run(partial(self._arrivals.of, raw, inbox.language, is_whole=is_whole)) if raw else []
            await inbox.receive(*arrivals, state={key: cursor.model_dump_json()})

    async def send(self, outgoing: Outgoing) -> str:
        from bot.channels.email import smtp, writing

        async with self._sending:
            mail = await asyncio.to_thread(writing.write_mail, self.settings, outgoing)
            await smtp.submit(self.settings, outgoing.recipient, mail)
        return writing.message_id(self.settings, outgoing)

    async def mail_staff(self, address: str, subject: str, text: str) -> None:
        from bot.channels.email import smtp, writing

        async with self._sending:
            await smtp.submit(self.settings, address, writing.write_notice(self.settings, address, subject, text))

    async def check(self) -> None:
        from bot.channels.email import imap, smtp

        mailbox = imap.Mailbox(self.settings)
        try:
            await asyncio.to_thread(mailbox.new_mail, None)
        finally:
            mailbox.close()
        await smtp.check(self.settings)

    async def close(self) -> None:
        self._mailbox.close()
        self._thread.shutdown(wait=False, cancel_futures=True)
