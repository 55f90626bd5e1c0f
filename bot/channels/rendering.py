"""Making replies fit a channel: each becomes parts, and as many parts as fit become one send."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from bot.channels import plain_text
from bot.channels.adapter import Capabilities, ChannelError, Option
from bot.channels.choices import picks_of
from bot.texts import text
from bot.wire.agent import StaffMessage
from bot.wire.base import Payload
from bot.wire.delivery import DeliveryReason
from graph.values import Attachment, Kind, Language, Role

# Kept free for the line that asks the customer to write again, and for a link to a file.
_FOOTER_BYTES = 120
_LINK_BYTES = 500
_BETWEEN = "\n\n"
# Their choices answer no question.
_OFFERING = (Kind.ANSWER, Kind.TEXT, Kind.MISS)


class ReplyPart(Payload):
    """Text, a file, or the lines that stand for a menu."""

    text: str = ""
    file: Attachment | None = None
    # The file goes as a link after the text.
    linked: bool = False
    options: tuple[Option, ...] = ()
    # A number that the customer sends next answers this, and no earlier choices.
    asks: bool = False
    automatic: bool = True
    welcome_code: str | None = None


def parts_of(reply: StaffMessage, can: Capabilities, language: Language, *, may_link: bool) -> list[ReplyPart]:
    """Raises `ChannelError` for a file that cannot go at all, so that no reply speaks of a file that is missing."""
    by_agent = reply.role is Role.AGENT
    words = reply.text if by_agent else plain_text.without_markdown(reply.text)
    parts = text_parts("\n".join([words, *_card_lines(reply, language), *_product_links(reply, language)]), can)
    parts += [_file_part(file, can, language, may_link) for file in reply.attachments or ()]
    if picks := picks_of(reply, language):
        lines = [*(f"{pick.number}. {pick.label}" for pick in picks), text(language, "channels.reply_with_number")]
        if not can.live and reply.kind in _OFFERING:
            lines.insert(0, text(language, "channels.you_can_also"))
        parts += menu_parts("\n".join(lines), [pick.option(reply.position) for pick in picks], can)
    asks = by_agent or reply.kind in (Kind.ASK, Kind.CHOICES)
    return [part.model_copy(update={"asks": asks, "automatic": not by_agent}) for part in parts]


def text_parts(words: str, can: Capabilities) -> list[ReplyPart]:
    return [ReplyPart(text=piece) for piece in plain_text.split(words, _room(can))]


def menu_parts(lines: str, options: Sequence[Option], can: Capabilities) -> list[ReplyPart]:
    *first, last = text_parts(lines, can)
    return [*first, ReplyPart(text=last.text, options=tuple(options))]


def _card_lines(reply: StaffMessage, language: Language) -> list[str]:
    """What a ticket's card says that the reply's own words do not."""
    if (card := reply.ticket) is None:
        return []
    rows = {text(language, "channels.ticket"): card.reference, **card.details}
    unsaid = {name: value for name, value in rows.items() if value not in reply.text}
    return [text(language, "channels.card_line", name=name, value=value) for name, value in unsaid.items()]


def _product_links(reply: StaffMessage, language: Language) -> list[str]:
    """The reply's words say all else. A path from the root leads nowhere outside the shop's own site."""
    cards = [card for card in reply.products or () if "://" in card.link and card.link not in reply.text]
    if len(reply.products or ()) == 1:
        return [card.link for card in cards]
    return [text(language, "channels.card_line", name=card.name, value=card.link) for card in cards]


def file_limit(media_type: str, can: Capabilities) -> int | None:
    return next((most for pattern, most in can.files.items() if fnmatchcase(media_type, pattern)), None)


def _file_part(file: Attachment, can: Capabilities, language: Language, may_link: bool) -> ReplyPart:
    limit = file_limit(file.media_type, can)
    # A picture can be made smaller.
    if (limit and file.size <= limit) or (file.kind == "image" and file_limit("image/jpeg", can)):
        return ReplyPart(file=file)
    if may_link:
        return ReplyPart(text=text(language, "channels.file_link", name=file.name), file=file, linked=True)
    raise ChannelError(DeliveryReason.FILE_SIZE if limit else DeliveryReason.FILE_TYPE, file.name)


def _room(can: Capabilities) -> int:
    return can.text_bytes - (_FOOTER_BYTES if can.allowance else 0)


def how_many_fit(parts: Sequence[ReplyPart], can: Capabilities) -> int:
    """In one send, from the first. It is at least one."""
    text_bytes = file_bytes = 0
    for count, part in enumerate(parts):
        if part.file and not part.linked:
            file_bytes += part.file.size
            if not can.files_with_text:
                return count or 1
            if count and file_bytes > (file_limit(part.file.media_type, can) or 0):
                return count
        else:
            text_bytes += len(part.text.encode()) + _LINK_BYTES * part.linked + len(_BETWEEN) * bool(count)
            if count and text_bytes > _room(can):
                return count
    return len(parts)


def worded(
    parts: Sequence[ReplyPart], can: Capabilities, language: Language, links: Mapping[str, str], *, is_last: bool
) -> tuple[str, tuple[Option, ...]]:
    """One send's text and menu. The last one of an allowance tells the customer how to get more."""
    parts = _with_one_list(parts)
    pieces = [f"{part.text}\n{links[part.file.id]}" if part.file and part.linked else part.text for part in parts]
    footer = [text(language, "channels.write_for_more")] if is_last and any(pieces) else []
    if can.menu and 0 < len(options := parts[-1].options) <= can.menu.options:
        head = _BETWEEN.join(filter(None, pieces[:-1] + footer)) or text(language, "channels.choose")
        if len(head.encode()) <= can.menu.text_bytes:
            return head, tuple(Option(one.id, plain_text.cut(one.label, can.menu.label_bytes)) for one in options)
    return _BETWEEN.join(filter(None, pieces + footer)), ()


def _with_one_list(parts: Sequence[ReplyPart]) -> list[ReplyPart]:
    """A number answers only the last list, so an earlier one would mislead. That one closes the send."""
    last = max((n for n, part in enumerate(parts) if part.options), default=None)
    if last is None:
        return list(parts)
    before, listed, after = [part for part in parts[:last] if not part.options], parts[last], parts[last + 1 :]
    if any(part.asks for part in after):
        # What was only offered gives way to a question.
        return [*before, *[listed] * listed.asks, *after]
    question = before[-1:] if listed.asks else []
    return [*before[: len(before) - len(question)], *after, *question, listed]
