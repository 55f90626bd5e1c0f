"""Where a customer is, and the rules that limit an entry or a flow to some channels, sites or pages.

A rule is text in one spelling, so that equal rules compare equal: `wechat`, `channel:taobao`, `shop.example.com`,
`*.example.com`, `/help/*` or `shop.example.com/help/*`. A list of rules holds where any of them does.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import translate
from functools import lru_cache
from typing import Annotated, NamedTuple
from urllib.parse import quote, unquote

from pydantic import BeforeValidator

from kb.notes import EntryNote

MAX_RULES = 100
MAX_RULE_CHARACTERS = 500
CHANNELS = ("web", "wechat", "miniprogram", "wechat_kf", "email")

_OWN_CHANNEL = "channel:"
_ALSO_CALLED = {
    **dict.fromkeys(("widget", "website", "网页", "网站"), ("web",)),
    **dict.fromkeys(("公众号", "微信公众号", "服务号"), ("wechat",)),
    **dict.fromkeys(("小程序", "微信小程序", "mini_program", "mini-program"), ("miniprogram",)),
    **dict.fromkeys(("微信客服", "wechat-kf"), ("wechat_kf",)),
    **dict.fromkeys(("mail", "e-mail", "邮件", "邮箱", "电子邮件"), ("email",)),
    "微信": ("wechat", "miniprogram", "wechat_kf"),
}
_EVERYWHERE = frozenset({"*", "-", "all", "any", "everywhere", "全部", "所有", "不限"})
_BETWEEN = re.compile(r"[\s,;|、，；]+")
# These stay escaped in a page, where they would end the rule or one of its parts.
_ESCAPED = re.compile(r"[\s,;|、，；%?#&\x00-\x1f]")
_ADDRESS = re.compile(
    r"(?:(?:https?:)?//)?(?P<site>[^/?#]*)(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<mark>.*))?", re.S
)
_SITE = re.compile(r"(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)+|localhost)(?::\d{1,5})?")
# What a link picks up on its way says nothing of the page.
_TRACKING = re.compile(r"(utm_\w+|spm|gclid|fbclid)=")


class Location(NamedTuple):
    """`url` is what the customer's browser says, and so no proof."""

    channel: str = "web"
    url: str = ""


class _Address(NamedTuple):
    site: str
    path: str
    query: frozenset[str]


def read_rules(typed: str | Iterable[str]) -> tuple[str, ...]:
    """From the ways that people write them. No rules means everywhere. Raises `ValueError` with a note."""
    texts = [typed] if isinstance(typed, str) else typed
    joined = re.sub(r"(?i)(?:channel|渠道) *[:：] *", _OWN_CHANNEL, "\n".join(texts))
    words = [word for word in _BETWEEN.split(joined.casefold()) if word]
    if len(words) > MAX_RULES:
        raise ValueError(EntryNote("too_many_rules", most=MAX_RULES))
    if _EVERYWHERE.issuperset(words):
        return ()
    return tuple(dict.fromkeys(rule for word in words for rule in _rules_in(word)))


def _given(typed: object) -> object:
    is_text = isinstance(typed, str) or (isinstance(typed, list | tuple) and all(isinstance(t, str) for t in typed))
    return read_rules(typed) if is_text else typed  # type: ignore[arg-type]


TypedRules = Annotated[tuple[str, ...], BeforeValidator(_given)]
"""For a model's field that a person fills in."""


def holds(rule: str, location: Location) -> bool:
    if channel := _channel_of(rule):
        return channel == location.channel.casefold()
    if not location.url:
        return False
    (site, path, query), here = _address(rule), _address(location.url)
    return (
        (not site or _is_on(here.site, site))
        and (not path or bool(_pattern(path).match(here.path or "/")))
        and query <= here.query
    )


def covers(wide: str, rule: str) -> bool:
    """Whether `wide` holds wherever `rule` does."""
    if channel := _channel_of(rule):
        return holds(wide, Location(channel))
    # The rule's own stars stay in the address, where only a star matches them.
    return holds(wide, Location(url=rule if "/" in rule else f"{rule}/*"))


def narrowness(rule: str) -> tuple[int, ...]:
    """A page is narrower than a site, and a site than a channel. Of two pages, the one that says more is."""
    if _channel_of(rule):
        return (0,)
    site, path, query = _address(rule)
    return 1, len(query), len(path.replace("*", "")), "*" not in path, bool(site), "*" not in site, len(site)


def _channel_of(rule: str) -> str | None:
    return rule.removeprefix(_OWN_CHANNEL) if rule in CHANNELS or rule.startswith(_OWN_CHANNEL) else None


def _unreadable(word: str) -> ValueError:
    return ValueError(EntryNote("bad_rule", text=word[:80]))


def _rules_in(word: str) -> tuple[str, ...]:
    if len(word) > MAX_RULE_CHARACTERS:
        raise _unreadable(word)
    # As a Chinese keyboard gives them.
    plain = unicodedata.normalize("NFKC", word).replace("。", ".").strip("\"'“”")
    name = plain.removeprefix(_OWN_CHANNEL)
    if name in CHANNELS or name in _ALSO_CALLED:
        return _ALSO_CALLED.get(name, (name,))
    if name and name != plain:
        return (plain,)
    site, path, query = _address(plain)
    if not (_SITE.fullmatch(site) if site else plain.startswith("/")):
        raise _unreadable(word)
    # A site's address as a browser shows it ends in a slash, and means the whole site.
    if site and not query and path in ("/", "/*"):
        path = ""
    return (site + (path or ("/" if query else "")) + ("?" + "&".join(sorted(query)) if query else "") or "/",)


@lru_cache(4096)
def _address(url: str) -> _Address:
    parts = _ADDRESS.fullmatch(url.strip().casefold())
    assert parts
    path, query = parts["path"], parts["query"] or ""
    # A single-page shop keeps its page after the mark, as in /#/help.
    if (mark := (parts["mark"] or "").removeprefix("!")).startswith("/"):
        inner, _, more = mark.partition("?")
        path, query = path.rstrip("/") + inner, f"{query}&{more}"
    steps = [_spelled(step) for step in path.split("/") if step]
    pairs = frozenset(_spelled(pair) for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return _Address(_site(parts["site"]), "/" + "/".join(steps) if path else "", pairs)


def _site(host: str) -> str:
    host = re.sub(r"\.?(:80|:443)?$", "", host[:MAX_RULE_CHARACTERS], count=1).removeprefix("www.")
    if "xn--" in host:
        # A browser gives a Chinese domain in this form.
        with suppress(UnicodeError):
            name, colon, port = host.partition(":")
            return name.encode().decode("idna") + colon + port
    return host


def _spelled(part: str) -> str:
    return _ESCAPED.sub(lambda found: quote(found[0]), unicodedata.normalize("NFKC", unquote(part))).casefold()


def _is_on(here: str, site: str) -> bool:
    here = here if ":" in site else here.partition(":")[0]
    return f".{here}".endswith(site[1:]) if site.startswith("*.") else here == site


@lru_cache(4096)
def _pattern(path: str) -> re.Pattern[str]:
    """`/help/*` takes in `/help` itself."""
    globs = {path, path.removesuffix("/*") or "/"}
    return re.compile("|".join(translate(glob.replace("[", "[[]")) for glob in globs))
