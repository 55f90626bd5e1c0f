"""A message cut into the words that the catalogue and the lexicon know. Each keeps all that it may mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from graph.interpret.shopping.headings import headings_of
from graph.lang.lexicon import Adjective, lexicon
from kb.catalogue.index import Catalogue
from kb.catalogue.quantities import Quantity, quantities
from kb.catalogue.search import EDITIONS
from kb.catalogue.text_index import ATOM, BREAK, stem
from kb.spelling import dictionary_words

_CODE = re.compile(rf"(?<![a-z\d])[a-z]{{1,8}}-?\d{{1,6}}[a-z\d]{{0,6}}(?: ?(?:{'|'.join(EDITIONS)})(?![a-z])|\+)*")
_ORDINALS = ("一1", "二2两", "三3", "四4", "五5")
_ORDINAL_WORDS = ("first", "second", "third", "fourth", "fifth")
_ORDINAL = re.compile(
    rf"第 ?([{''.join(_ORDINALS)}])(?![\d代]) ?[个款种台件双条只支]?|\b({'|'.join(_ORDINAL_WORDS)})\b"
)
_CLAUSE_END = re.compile(r"[,.?!;。~]")
_LONGEST_WORD, _LONGEST_NAME, _LONGEST_PIECE = 8, 60, 4
_SHORTEST_NUMERIC_ID = 4
# What a character is worth in a known word, in a mere piece of a product's text, and in a word that nothing here knows.
_KNOWN, _PIECE, _FOREIGN = 1.0, 0.85, 0.7
# So that one long word beats two short ones.
_CUT = 0.5
_FILLER = {"filler"}
_AMOUNTS = ("bigness", "capacity", "dimensions", "net", "count", "length", "height")
_THE_LESS_THE_BETTER = ("price", "noise", "weight")
# Chinese names of goods end in their class, so 咖啡 and one of these is not coffee.
CLASSES = frozenset(
    "机器仪锅杯壶灯箱柜床椅桌垫枕鞋靴衣裤裙衫帽袜镜刷笔霜膜粮砂琴扇炉煲瓶伞巾毯帘锁秤壳套架盖芯车球表盒袋包棒罩"
)


@dataclass
class Token:
    text: str
    atoms: tuple[str, ...]
    start: int = 0
    clause: int = 0
    cues: set[str] = field(default_factory=set)
    # The places of the products whose id or whole name it is.
    products: tuple[int, ...] = ()
    # As a kind of goods, with its other names.
    goods: tuple[str, ...] = ()
    kind: str = ""
    headings: tuple[str, ...] = ()
    adjective: Adjective | None = None
    value: tuple[str, str] | None = None
    synonyms: tuple[str, ...] = ()
    quantity: Quantity | None = None
    ordinal: int | None = None
    is_code: bool = False
    in_name: bool = False
    in_text: bool = False

    def means(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def asks_a_fact(self) -> bool:
        return bool(self.kind or self.headings)

    @property
    def in_lexicon(self) -> bool:
        return bool(self.cues or self.goods or self.asks_a_fact or self.adjective or self.value or self.synonyms)

    @property
    def known(self) -> bool:
        found = self.products or self.quantity or self.ordinal is not None
        return bool(self.in_lexicon or found or self.in_name or self.in_text)


def tokens_of(text: str, catalogue: Catalogue) -> list[Token]:
    """`text` is normalised. Of all ways to cut it, the one that explains most."""
    text = headings_of(catalogue).respelt(text)
    found = list(ATOM.finditer(text))
    ends = [bool(_CLAUSE_END.search(text, a.end(), b.start())) for a, b in pairwise(found)]
    clauses = [sum(ends[:at]) for at in range(len(found))]
    parts = tuple(stem(each[0]) for each in found)
    spans = _spans(text, found)
    best: list[tuple[float, list[Token]]] = [(-1 if at else 0, []) for at in range(len(found) + 1)]
    for start in range(len(found)):
        for end, token, worth in _readings(parts, start, spans, clauses, catalogue):
            size = sum(2 if atom.isascii() else 1 for atom in token.atoms)
            score = best[start][0] + (worth * size - _CUT if worth else 0)
            if score > best[end][0]:
                opens, closes = found[start].start(), found[end - 1].end()
                if token.quantity:
                    opens, closes = min(opens, token.quantity.start), max(closes, token.quantity.end)
                token.text, token.start, token.clause = text[opens:closes], opens, clauses[start]
                best[end] = score, [*best[start][1], token]
    return _compounded(best[-1][1])


def _compounded(tokens: list[Token]) -> list[Token]:
    """电池多大 asks about the battery alone, and 续航好 for much of it."""
    kept: list[Token] = []
    for token in tokens:
        before = kept[-1] if kept and kept[-1].clause == token.clause and kept[-1].asks_a_fact else None
        if before and token.asks_a_fact and not (before.kind and lexicon().kinds[before.kind].own_field):
            shared = tuple(heading for heading in before.headings if heading in token.headings)
            if shared or token.kind == "bigness" or (token.kind in _AMOUNTS and before.kind not in _AMOUNTS):
                before.headings = shared or before.headings
                continue
        if kept and kept[-1].text == "包" and (token.means("policy") or token.asks_a_fact):
            # In 包安装 it is a verb.
            kept[-1].cues, kept[-1].goods = {"can"}, ()
        if token.quantity and token.quantity.dimension == "折":
            token.cues = {"bargains"}
        if kept and len(kept[-1].text) == 1 and kept[-1].value and not kept[-1].text.isascii() and not token.known:
            # The 金 of 金额 is no colour.
            kept[-1] = Token(kept[-1].text, kept[-1].atoms, kept[-1].start, kept[-1].clause)
        if len(kept) > 1 and kept[-1].text in "不没" and not kept[-2].known and token.text.startswith(kept[-2].text):
            # 透不透 asks whether, of whatever it is.
            kept[-2:] = [Token(kept[-1].text, kept[-1].atoms, kept[-1].start, token.clause, {"can", "asks"})]
            token.text = token.text if len(token.text) > 1 else f"{token.text}不{token.text}"
        if before and token.means("good", "best"):
            token.adjective = Adjective("", before.kind not in _THE_LESS_THE_BETTER, "top" * token.means("best"))
        kept.append(token)
    return kept


def _spans(text: str, found: list[re.Match[str]]) -> dict[tuple[int, int], Quantity | int | None]:
    """The runs of atoms that are an amount, an ordinal, or (None) a model code."""
    marked: list[tuple[int, int, Quantity | int | None]] = [(each.start, each.end, each) for each in quantities(text)]
    marked += [(*each.span(), None) for each in _CODE.finditer(text)]
    for each in _ORDINAL.finditer(text):
        names = _ORDINALS if each[1] else _ORDINAL_WORDS
        marked.append((*each.span(), next(at for at, name in enumerate(names) if (each[1] or each[2]) in name)))
    spans = {}
    for start, end, meaning in marked:
        if inside := [at for at, atom in enumerate(found) if start <= atom.start() and atom.end() <= end]:
            spans[inside[0], inside[-1] + 1] = meaning
    return spans


def _readings(
    parts: tuple[str, ...],
    start: int,
    spans: dict[tuple[int, int], Quantity | int | None],
    clauses: list[int],
    catalogue: Catalogue,
) -> Iterator[tuple[int, Token, float]]:
    words, in_name, in_text = lexicon(), True, True
    furthest = max([start + _LONGEST_WORD, *(end for begin, end in spans if begin == start)])
    for end in range(start + 1, min(len(parts), start + _LONGEST_NAME) + 1):
        phrase = parts[start:end]
        key, marked, whole = "".join(phrase), (start, end) in spans, clauses[start] == clauses[end - 1]
        in_name = in_name and catalogue.names.holds(phrase)
        if end > furthest and not in_name and not key.isascii():
            return
        in_text = (
            in_text
            and end <= furthest
            and (catalogue.columns.values.holds(phrase) or catalogue.descriptions.holds(phrase))
        )
        if not (in_name or in_text or marked or len(phrase) <= 2 or _is_listed(key, catalogue)):
            continue
        token = _looked_up(key, phrase, catalogue) if whole else Token("", phrase)
        if not token.cues and not token.goods and (in_name or key.isascii() or len(key) > 2):
            token.products = _products(key, catalogue)
        if marked and not token.cues:
            meaning = spans[start, end]
            token.is_code = meaning is None
            token.quantity = meaning if isinstance(meaning, Quantity) else None
            token.ordinal = meaning if isinstance(meaning, int) else None
        sure = token.known or token.is_code
        is_word = len(phrase) == 1 if key.isascii() else len(key) == 2 and key in dictionary_words()
        # 最大 in a description is still 最 and 大 in a question.
        grammar = all(atom in words.cues or atom in words.adjectives for atom in phrase)
        loose = len(phrase) > 1 and any(atom in words.cues for atom in (phrase[0], phrase[-1])) and not is_word
        # The 戴 of 头戴 is a filler only by itself.
        loose = loose and not (in_name and all(words.cues.get(atom, _FILLER) == _FILLER for atom in phrase))
        if sure or (len(key) > 1 and not grammar):
            token.in_name = in_name and (sure or not loose or len(phrase) > 2)
            token.in_text = in_text and (sure or (not loose and len(phrase) <= _LONGEST_PIECE))
        if sure:
            yield end, token, _KNOWN + 0.05 * bool(token.products or token.is_code)
        elif token.in_name or token.in_text:
            yield end, token, _KNOWN if is_word else _PIECE - 0.1 * loose
        elif is_word or len(phrase) == 1:
            yield end, token, _FOREIGN * is_word


def _is_listed(key: str, catalogue: Catalogue) -> bool:
    """Most runs of a message's characters are no word, and are passed over at this cost."""
    words = lexicon()
    lists = (words.cues, words.asks, words.adjectives, words.values, words.qualities, words.goods)
    return any(key in each for each in (*lists, catalogue.codes, catalogue.category_keys, headings_of(catalogue).named))


def _looked_up(key: str, phrase: tuple[str, ...], catalogue: Catalogue) -> Token:
    words = lexicon()
    token = Token("", phrase, cues=words.cues.get(key, set()), kind=words.asks.get(key, ""))
    if token.cues - {"policy"}:
        token.kind = ""
    token.adjective, token.value = words.adjectives.get(key), words.values.get(key)
    token.synonyms, token.goods = words.qualities.get(key, ()), words.goods.get(key, ())
    if not token.adjective and (token.kind or token.means("policy") or not token.cues):
        token.headings = tuple(headings_of(catalogue).named.get(key, ()))
    if (
        (len(key) > 1 or key in CLASSES - set("机器"))
        and not token.cues
        and catalogue.category_index.holds((*phrase, BREAK))
    ):
        labels = (catalogue.category_labels[at] for at in catalogue.category_index.holding((*phrase, BREAK)))
        whole = key in catalogue.category_keys
        # 炸锅 ends 空气炸锅, but 气炸锅 is no word, and 办公 in 居家办公 names no goods.
        if whole or (
            not token.in_lexicon and (key.isascii() or key in CLASSES or key in dictionary_words()) and any(labels)
        ):
            token.goods = (" ".join(phrase) if key.isascii() else key, *token.goods)
    if key[1:] == "子" and key[0] in CLASSES and not token.goods and catalogue.category_index.holds((key[0], BREAK)):
        # 箱子 is any 箱.
        token.goods = (key[0],)
    return token


def _products(key: str, catalogue: Catalogue) -> tuple[int, ...]:
    too_plain = len(key) < (_SHORTEST_NUMERIC_ID if key.isdigit() or key.isalpha() else 2)
    if not too_plain and (place := catalogue.codes.get(key)) is not None:
        return (place,)
    return catalogue.by_name.get(key, ())
