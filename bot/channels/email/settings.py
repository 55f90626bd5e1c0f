"""The mailbox's settings."""

import re
from typing import Annotated, Literal, LiteralString, NamedTuple

from pydantic import AfterValidator, Field, FilePath, PositiveInt, SecretStr, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from bot.channels.adapter import AdapterSettings

ADDRESS = r"[A-Za-z0-9_%+'-][A-Za-z0-9._%+'=-]{0,63}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z0-9-]{2,63}"

# An address's domain, and the one that its servers are under as `imap.` and `smtp.`.
_PROVIDERS = {
    **dict.fromkeys(("qq.com", "vip.qq.com", "foxmail.com"), "qq.com"),
    **{domain: domain for domain in ("163.com", "vip.163.com", "126.com", "yeah.net", "gmail.com")},
}
_STARTTLS_PORTS = (25, 143, 587)


def _shaped(problem: LiteralString, pattern: str, what: str) -> AfterValidator:
    """Pydantic's own message would show an admin the pattern."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise PydanticCustomError(problem, "must be {what}", {"what": what})
        return value

    return AfterValidator(check)


_Line = Annotated[
    str, _shaped("one_line", r"[^\x00-\x1f\x85\u2028\u2029]{0,200}", "one line of at most 200 characters")
]
_Host = Annotated[
    str,
    _shaped("host_name", r"[A-Za-z0-9.-]{0,253}", "a server's name alone, with no port"),
    Field(validate_default=True),
]
_Port = Annotated[int, Field(ge=1, le=65535)]
_Security = Literal["auto", "tls", "starttls"]


class MailServer(NamedTuple):
    protocol: Literal["IMAP", "SMTP"]
    host: str
    port: int
    security: _Security

    @property
    def starts_plain(self) -> bool:
        return self.port in _STARTTLS_PORTS if self.security == "auto" else self.security == "starttls"


class EmailSettings(AdapterSettings):
    settings_only = ("imap_security", "smtp_security", "ca_file", "poll_s", "gather_s", "mail_bytes")
    server_fields = ("imap_host", "imap_port", "smtp_host", "smtp_port")

    address: Annotated[str, _shaped("mail_address", ADDRESS, "a mail address, such as shop@163.com")]
    password: SecretStr
    name: _Line = ""
    imap_host: _Host = ""
    imap_port: _Port = 993
    smtp_host: _Host = ""
    smtp_port: _Port = 465
    username: _Line = ""
    folder: Annotated[_Line, Field(min_length=1)] = "INBOX"
    trusted_server: _Line = ""
    bot_replies_per_hour: Annotated[int, Field(ge=0)] = 10
    imap_security: _Security = "auto"
    smtp_security: _Security = "auto"
    ca_file: FilePath | None = None
    poll_s: Annotated[float, Field(gt=0, le=600)] = 10
    gather_s: Annotated[float, Field(ge=0, le=600)] = 30
    mail_bytes: PositiveInt = 70_000_000

    @field_validator("imap_host", "smtp_host")
    @classmethod
    def _of_the_provider(cls, host: str, info: ValidationInfo) -> str:
        if host or "address" not in info.data:
            return host.lower()
        domain = info.data["address"].rpartition("@")[2].lower()
        if domain not in _PROVIDERS:
            raise PydanticCustomError("missing", "is needed for an address at {domain}", {"domain": domain})
        return f"{str(info.field_name).removesuffix('_host')}.{_PROVIDERS[domain]}"

    @field_validator("password")
    @classmethod
    def _can_be_sent(cls, password: SecretStr) -> SecretStr:
        typed = password.get_secret_value()
        if not (typed and typed.isascii() and typed.isprintable()):
            raise PydanticCustomError("ascii_only", "takes only ASCII letters, digits and punctuation")
        return password

    @property
    def login(self) -> str:
        return self.username or self.address

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2].lower()

    @property
    def imap(self) -> MailServer:
        return MailServer("IMAP", self.imap_host, self.imap_port, self.imap_security)

    @property
    def smtp(self) -> MailServer:
        return MailServer("SMTP", self.smtp_host, self.smtp_port, self.smtp_security)
