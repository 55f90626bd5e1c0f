"""The one interface of a channel. An adapter knows its service and nothing of conversations or the store."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict

from bot.wire.delivery import DeliveryReason
from graph.values import Language


class AdapterSettings(BaseModel):
    """Flat, and the admin's form is made from it. A `SecretStr` is never shown again."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    # Fields that the form leaves out.
    settings_only: ClassVar[tuple[str, ...]] = ()
    # Fields that say where the secrets are sent. Changing one takes the secrets again.
    server_fields: ClassVar[tuple[str, ...]] = ()


class Allowance(NamedTuple):
    sends: int
    seconds: float


class MenuLimits(NamedTuple):
    options: int
    text_bytes: int
    label_bytes: int


@dataclass(frozen=True, slots=True)
class Capabilities:
    # In UTF-8, for one send.
    text_bytes: int
    # Without a menu, choices are numbered lines.
    menu: MenuLimits | None = None
    # The most bytes for each media type; the first pattern that fits counts: {"image/png": …, "video/*": …}.
    files: Mapping[str, int] = field(default_factory=dict)
    # Whether one send holds text and several files. Otherwise it holds text or one file.
    files_with_text: bool = False
    # What a customer's message allows. None is no limit.
    allowance: Allowance | None = None
    # False where nobody waits at a screen, so that notices such as "an agent has joined" are left out.
    live: bool = True
    # How long an agent's reply waits for more to send with it.
    gather_s: float = 0


@dataclass(frozen=True, slots=True)
class IncomingFile:
    """Has `content`, or a `reference` for `Adapter.fetch`, which runs after the message is safely stored."""

    name: str
    content: bytes | None = None
    reference: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Incoming:
    """A customer's message."""

    # The service's id, unique in the channel. A repeat is ignored.
    id: str
    # One conversation, with one sender.
    thread: str
    # Whom replies go to, and whom a shop links to its customer: an OpenID, an address.
    sender: str
    # Whether the service vouches for the sender. If not, the message never acts as a signed-in customer's.
    verified: bool
    # Of a voice message, its transcript if there is one.
    text: str = ""
    files: tuple[IncomingFile, ...] = ()
    # The `Option.id` of a menu click.
    option: str | None = None
    # Ids of messages, theirs or ours, that it answers. The first known one of this sender's decides the thread.
    refers_to: tuple[str, ...] = ()
    # What the adapter needs for replying. It is laid over the thread's, and comes back in `Outgoing.context`.
    # Agents see its `subject` above the message.
    context: Mapping[str, str] = field(default_factory=dict)
    # For the flow and the agent. Never trusted.
    fields: Mapping[str, str] = field(default_factory=dict)
    # How agents see the sender.
    contact: str | None = None
    # The whole of a message that `text` was cut from. Only agents see it.
    original: str = ""
    # In place of the channel's usual one.
    allowance: Allowance | None = None
    # When it was written, from which its allowance runs.
    at: float | None = None
    # False hands it to a person with no word from the bot, as when a sender writes suspiciously often.
    answer: bool = True
    # True only shows its text to agents, as a note: an old message, or what staff wrote in the service's own app.
    note: bool = False
    # For a new conversation. The bot follows the language of the text by itself.
    language: Language | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entered:
    """A customer opened the chat or followed the account. They get what is held for them, or else a welcome."""

    id: str
    thread: str
    sender: str
    allowance: Allowance | None = None
    # The service's pass for one welcome outside the allowance.
    welcome_code: str | None = None
    context: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class SendFailed:
    """A later report that a send did not arrive."""

    # Its `Outgoing.key`, or what `Adapter.send` returned.
    id: str
    reason: DeliveryReason
    detail: str = ""
    advice: str | None = None


Arrival = Incoming | Entered | SendFailed


class Option(NamedTuple):
    # Digits.
    id: str
    label: str


class OutgoingFile(NamedTuple):
    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Outgoing:
    """One send, which already fits the adapter's capabilities. The text is plain."""

    # 32 hex digits that nobody can guess, and the same in every try.
    key: str
    thread: str
    recipient: str
    # Empty in a thread that Kefu began, for a message left in the widget.
    context: Mapping[str, str]
    language: Language
    text: str = ""
    menu: tuple[Option, ...] = ()
    files: tuple[OutgoingFile, ...] = ()
    # False when a person wrote some of it.
    automatic: bool = True
    # True when an earlier try may have got through.
    again: bool = False
    welcome_code: str | None = None


class ChannelError(Exception):
    """Its reason decides what becomes of a send.

    `detail` is the service's own words, with no secret in them. `advice` is the catalogue's key for how to mend it.
    """

    def __init__(self, reason: DeliveryReason, detail: str = "", advice: str | None = None) -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail
        self.advice = advice


class Inbox(Protocol):
    """What an adapter may ask of Kefu."""

    # What staff read.
    language: Language

    async def receive(self, *arrivals: Arrival, state: Mapping[str, str] | None = None) -> None:
        """Returns once all is stored. `state`, such as a cursor, is laid over the channel's, never ahead of them."""

    async def state(self) -> dict[str, str]: ...

    async def pull_soon(self) -> None:
        """Have `Adapter.pull` run, on whichever worker holds the channel."""


S = TypeVar("S", bound=AdapterSettings)


class Adapter(ABC, Generic[S]):
    """Each worker makes one, inside the event loop, and makes another when its settings change."""

    # In settings, in `/callbacks/NAME`, and as the conversation's channel.
    name: ClassVar[str]
    settings_model: ClassVar[type[AdapterSettings]]
    has_callback: ClassVar[bool] = False
    # Its senders are mail addresses, in lower case, and it can write first to one that a customer left.
    mails: ClassVar[bool] = False

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @property
    @abstractmethod
    def capabilities(self) -> Capabilities: ...

    @property
    def pull_every_s(self) -> float | None:
        """The longest rest between pulls. None for a channel that does not pull."""
        return None

    @abstractmethod
    async def send(self, outgoing: Outgoing) -> str | None:
        """Returns the service's id for it, where that is not the key."""

    @abstractmethod
    async def check(self) -> None:
        """Try the connection, with no word to any customer."""

    async def mail_staff(self, address: str, subject: str, text: str) -> None:
        """For a channel that `mails`: a notice that belongs to no conversation."""
        raise NotImplementedError

    async def callback(self, request: web.Request, inbox: Inbox) -> web.StreamResponse:
        """Anyone can call this, so it checks the service's signature."""
        raise NotImplementedError

    async def pull(self, inbox: Inbox) -> None:
        """Fetch what is new. One worker at a time runs it, and it may be cancelled at any point."""
        raise NotImplementedError

    async def fetch(self, reference: str, most_bytes: int) -> IncomingFile:
        """The file with its content, and with its name where only the download tells it."""
        raise NotImplementedError

    @abstractmethod
    async def close(self) -> None: ...
