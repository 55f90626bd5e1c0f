"""The names of companies and of recipients."""

import re
from collections.abc import Iterator

from graph.interpret.details.spans import WORDS, Span, after_last, ends_with
from graph.reading import EntityKind

_LONGEST_COMPANY = 40
_SHORTEST_STEM = 2

_LABEL = WORDS.compile(r"<<company_name>>(?:\ ?<<company_linking>>[\ :]*|\ ?:\ ?|(?P<bare>\ ?))[\"“「【]?")
_FORM = WORDS.compile(r"(?:<<company_form>>|(?P<loose><<loose_company_form>>))<<company_branch>>{0,3}")
_STEM = WORDS.compile(r"<<company_letter>>+$")
_WHOLE = WORDS.compile(
    r"<<firm>>|(?:(?!<<company_end>>)<<company_letter>>){2,40}?<<company_form>><<company_branch>>{0,3}"
)
_TITLE_END = WORDS.compile(
    r"""[,;!?。、"”」】:\ue000-\ue002]|\.(?:\ |$)|\ (?=<<hanzi>>|\w*\d{6})|\d{9}|<<company_end>>
    |(?!(?-i:[A-Z])|and\ (?-i:[A-Z]))<<opener>>|$"""
)
_CLAUSE_END = WORDS.compile(r"$|[\ ,.;!。\ue000-\ue002]|\d{9}|<<company_end>>")
_BILLED = WORDS.compile(r"<<billed_to>>[\ :]*$")
_SPEECH = WORDS.compile(r"<<opener>>|<<speech>>")

_BESIDE = r"[\ue001\ue002]"
_GAP = r"[\ ,.;:、。()/-]{0,3}"
_NAME_ENDS = r"(?=<<receives>>|<<opener>>|(?!<<hanzi>>))"
_RECIPIENTS = [
    WORDS.compile(pattern)
    for pattern in (
        r"<<recipient_lead_in>>(?P<name><<any_person>>)",
        r"<<recipient_name>><<to_the_name>>(?P<name><<person>>)(?!<<given>>)",
        r"<<meant_for>>(?P<name><<person>>)",
        r"(?:(?<!<<hanzi>>)|<<handed_to>>)(?P<name><<person>>)<<receives>>",
        rf"{_BESIDE}{_GAP}<<handed_to>>?(?P<name><<person>>){_NAME_ENDS}",
        rf"""(?:(?<!<<hanzi>>)|<<handed_to>>|<<sent_to>>)(?P<name><<person>>){_GAP}
        (?:(?:<<phone_name>>|<<address_name>>|<<preposition>>)<<linking>>{{0,2}}{_GAP})?{_BESIDE}""",
    )
]


def labelled_company_spans(text: str) -> Iterator[Span]:
    """Whatever is given as an invoice's title, be it a person's name."""
    for label in _LABEL.finditer(text):
        start, limit = label.end(), label.end() + 2 * _LONGEST_COMPANY
        whole = _WHOLE.match(text, start, limit)
        if whole and (label["bare"] is None or not _SPEECH.search(text, start, start + 4)):
            yield Span(start, whole.end(), EntityKind.COMPANY)
        elif (label["bare"] is None or label["bare"]) and (stop := _TITLE_END.search(text, start, limit)):
            title = text[start : stop.start()].rstrip()
            # A colon leaves no doubt; after "is" a remark may follow as well as a name.
            remark = ":" not in label[0] and WORDS["speech"].search(title) and not _FORM.search(title)
            if len(title) >= _SHORTEST_STEM and not remark and not WORDS["no_company"].match(title):
                yield Span(start, start + len(title), EntityKind.COMPANY)


def company_spans(text: str) -> Iterator[Span]:
    """Names that end as a company's does."""
    for firm in WORDS["firm"].finditer(text):
        yield Span(*firm.span(), EntityKind.COMPANY)
    floor = 0
    for form in _FORM.finditer(text):
        if not (stem := _STEM.search(text, max(floor, form.start() - _LONGEST_COMPANY), form.start())):
            continue
        start = after_last(WORDS["company_lead_in"], text, stem.start(), form.start())
        name = text[start : form.end()]
        if form.start() - start < _SHORTEST_STEM or WORDS["no_company"].match(name):
            continue
        if form["loose"] != form[0] or _is_a_name(text, start, form):
            floor = form.end()
            yield Span(start, floor, EntityKind.COMPANY)


def _is_a_name(text: str, start: int, form: re.Match[str]) -> bool:
    """For what ends in an everyday word, such as "school"."""
    if _SPEECH.search(text, start, form.end()) or not _CLAUSE_END.match(text, form.end()):
        return False
    vague = WORDS["vague_company_form"].fullmatch(form[0])
    return not vague or bool(WORDS["region"].match(text, start)) or ends_with(_BILLED, text, start)


def recipient_spans(text: str) -> Iterator[Span]:
    """A name counts after a label, or beside an address or a phone number."""
    for pattern in _RECIPIENTS:
        for match in pattern.finditer(text):
            yield Span(*match.span("name"), EntityKind.RECIPIENT)
