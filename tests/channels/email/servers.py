"""A mail provider on loopback: Dovecot for IMAP, aiosmtpd for SMTP, and a private authority for their certificate."""

import asyncio
import contextlib
import email
import email.policy
import grp
import os
import pwd
import shutil
import ssl
import uuid

import trustme
from aiosmtpd.smtp import SMTP, AuthResult
from imapclient import IMAPClient

from tests.support.clients import until
from tests.support.server import free_port
from tests.support.services import UNPRIVILEGED, Service, program

HOST = "127.0.0.1"
CODE = "abcdefghijklmnop"
RECEIVER = "mx.shop.example"


class Dovecot(Service):
    """Any name logs in with `CODE`, and has a mailbox of its own. `port` is TLS, and `plain_port` offers STARTTLS."""

    def __init__(self):
        self.program = program("dovecot", "dovecot-imapd")
        super().__init__()
        self.plain_port, self.ca_file, authority = free_port(), self.folder / "ca.pem", trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        self.server_tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server_tls.load_cert_chain(self.folder / "server.pem")
        self.client_tls = ssl.create_default_context(cafile=self.ca_file)
        user = pwd.getpwnam(UNPRIVILEGED["user"]) if UNPRIVILEGED else pwd.getpwuid(os.getuid())
        shutil.chown(self.folder, user.pw_uid)
        self.options = UNPRIVILEGED and UNPRIVILEGED | {"group": user.pw_gid}
        (self.folder / "dovecot.conf").write_text(f"""
            protocols = imap
            listen = {HOST}
            base_dir = {self.folder}/run
            state_dir = {self.folder}/state
            log_path = {self.folder}/dovecot.log
            default_internal_user = {user.pw_name}
            default_login_user = {user.pw_name}
            default_internal_group = {grp.getgrgid(user.pw_gid).gr_name}
            ssl_cert = <{self.folder}/server.pem
            ssl_key = <{self.folder}/server.pem
            auth_failure_delay = 0
            mail_location = maildir:~/mail
            mail_fsync = never
            passdb {{
              driver = static
              args = password={CODE} nodelay=y
            }}
            userdb {{
              driver = static
              args = uid={user.pw_uid} gid={user.pw_gid} home={self.folder}/%u
            }}
            service anvil {{
              chroot =
              unix_listener anvil-auth-penalty {{
                mode = 0
              }}
            }}
            service imap-login {{
              chroot =
              inet_listener imap {{
                port = {self.plain_port}
              }}
              inet_listener imaps {{
                port = {self.port}
              }}
            }}
        """)

    def command(self):
        return [self.program, "-F", "-c", str(self.folder / "dovecot.conf")]


class Submission:
    """Takes mail from a login, as QQ does: a wrong code is refused in GBK, and the sender must be the login.

    It relays nothing, and keeps what it takes in `sent`.
    """

    def __init__(self, tls):
        self.tls, self.sent = tls, []
        # A recipient's answers to RCPT and to DATA, each used once.
        self.at_rcpt, self.at_data = {}, {}

    async def start(self):
        def session(**options):
            return SMTP(self, hostname=HOST, authenticator=self.log_in, **options)

        listen = asyncio.get_running_loop().create_server
        self.listeners = [
            await listen(lambda: session(auth_require_tls=False), HOST, 0, ssl=self.tls),
            await listen(lambda: session(tls_context=self.tls, require_starttls=True), HOST, 0),
        ]
        self.port, self.plain_port = (listener.sockets[0].getsockname()[1] for listener in self.listeners)

    def log_in(self, server, session, envelope, mechanism, given):
        if given.password.decode() == CODE:
            return AuthResult(success=True, auth_data=given.login.decode())
        server.transport.write("535 Error: 请使用授权码登录。\r\n".encode("gbk"))
        server.transport.close()
        return AuthResult(success=False, handled=True)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if address != session.auth_data:
            return "501 Mail from address must be same as authorization user."
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.at_rcpt.pop(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        answer = self.at_data.pop(envelope.rcpt_tos[0], "250 OK")
        answer = await answer(envelope) if callable(answer) else answer
        if answer.startswith("250"):
            self.sent.append(envelope)
        return answer

    def to(self, address):
        theirs = (envelope for envelope in self.sent if envelope.rcpt_tos == [address])
        return [email.message_from_bytes(envelope.content, policy=email.policy.default) for envelope in theirs]

    async def gets(self, address, number=1):
        """Waits for the address's nth mail."""
        return (await until(lambda: self.to(address)[number - 1 :]))[0]


class ShopMailbox:
    def __init__(self, dovecot, smtp):
        self.dovecot, self.address = dovecot, f"help-{uuid.uuid4().hex[:8]}@shop.example"
        self.values = {
            "address": self.address,
            "password": CODE,
            "name": "云栖茶舍",
            "imap_host": HOST,
            "imap_port": dovecot.port,
            "smtp_host": HOST,
            "smtp_port": smtp.port,
            "ca_file": str(dovecot.ca_file),
            "trusted_server": RECEIVER,
            "poll_s": 0.05,
            "gather_s": 0,
        }

    def client(self):
        client = IMAPClient(HOST, self.dovecot.port, ssl_context=self.dovecot.client_tls)
        client.login(self.address, CODE)
        return client

    def put(self, *mails, folder="INBOX", received=None):
        with self.client() as client:
            for mail in mails:
                client.append(folder, mail if isinstance(mail, bytes) else mail.as_bytes(), msg_time=received)


@contextlib.asynccontextmanager
async def like_netease(dovecot, *, takes_id=True):
    """The port of a proxy to Dovecot that opens no folder before ID, and gives no UIDNEXT."""

    async def serve(reader, writer):
        answers, commands = await asyncio.open_connection(HOST, dovecot.port, ssl=dovecot.client_tls)

        async def pass_answers():
            async for line in answers:
                if b"[UIDNEXT" not in line:
                    writer.write(line)

        passing, named = asyncio.create_task(pass_answers()), False
        with contextlib.closing(writer), contextlib.closing(commands), contextlib.suppress(OSError):
            async for line in reader:
                tag, command, *_ = line.split()
                named |= takes_id and command == b"ID" and b'("name" "' in line
                if command in (b"SELECT", b"EXAMINE") and not named:
                    writer.write(b"%s NO %s Unsafe Login. Please contact the provider for help\r\n" % (tag, command))
                else:
                    commands.write(line)
        passing.cancel()

    async with await asyncio.start_server(serve, HOST, 0, ssl=dovecot.server_tls) as proxy:
        yield proxy.sockets[0].getsockname()[1]
