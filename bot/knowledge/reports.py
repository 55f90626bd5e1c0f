"""What the `kefu kb` commands print."""

from collections.abc import Iterator, Sequence

from bot.knowledge.importing import ImportReport
from bot.knowledge.store import Change, Item
from bot.texts import text
from graph.values import Language
from kb.entry import Entry
from kb.evaluation import MatchedQuestion, confusions, figures

_LISTED = 20
_QUOTED = 80
_BOOKKEEPING = ("source", "updated_at", "learnt")
_MEANINGS = {
    "top1": "of the questions that the FAQ answers had the right entry first",
    "top3": "had it among the first three",
    "right": "were answered outright, and rightly",
    "reached": "were answered rightly or offered the right entry",
    "wrong": "of all questions were answered outright with a wrong entry",
    "declined": "of the questions that the FAQ does not answer got neither an answer nor choices",
}


def import_lines(report: ImportReport, *, dry_run: bool) -> Iterator[str]:
    merge = report.merge
    yield from _some([describe(Change(None, entry)) for entry in merge.added])
    yield from _some([describe(Change(before, after)) for before, after in merge.changed])
    yield from _some([describe(Change(entry, None)) for entry in merge.removed])
    yield from (f"skipped {line}" for line in report.skipped)
    yield from _some([f'kept "{phrasing}", added in the console; --drop-learnt removes it' for phrasing in merge.kept])
    counts = (
        f"{len(merge.added)} added, {len(merge.changed)} changed, {len(merge.removed)} removed, "
        f"{merge.unchanged} unchanged, {len(report.skipped)} skipped."
    )
    yield f"{counts} This was a dry run: nothing was saved." if dry_run else f"{counts} Version {report.version}."


def import_warnings(report: ImportReport, language: Language) -> Iterator[str]:
    for entry in report.merge.english_left:
        yield text(language, "english_left", question=entry.question, english=_start_of(entry.answer_en))
    yield from report.notes
    language = report.language
    for phrasing, owners in report.shared.items():
        questions = (text(language, "knowledge.quoted", text=entry.question) for entry in owners)
        yield text(
            language, "knowledge.shared", text=phrasing, questions=text(language, "knowledge.between").join(questions)
        )


def _start_of(answer: str) -> str:
    line = " ".join(answer.split())
    return line if len(line) <= _QUOTED else f"{line[:_QUOTED]}…"


def describe(change: Change) -> str:
    before, after = change
    if before is None or after is None:
        return f"{'added' if after else 'removed'} {_name(change.item)}"
    fields = [name for name, value in after if value != getattr(before, name)]
    return f"changed {_name(after)}: {', '.join([f for f in fields if f not in _BOOKKEEPING] or fields)}"


def evaluation_lines(outcomes: Sequence[MatchedQuestion], entries: Sequence[Entry]) -> Iterator[str]:
    yield f"{len(outcomes)} questions"
    for name, value in figures(outcomes).items():
        yield f"{name:9}{value:5.1f}%  {_MEANINGS[name]}"
    questions = {entry.id: entry.question for entry in entries}
    if pairs := confusions(outcomes):
        yield "\nConfused with each other; merge them, or add phrasings that tell them apart:"
    yield from _some(
        [f'{times:4}  "{questions[a]}" and "{questions[b]}", as in "{example}"' for (a, b), times, example in pairs]
    )


def _name(item: Item) -> str:
    return f'"{item.question}"' if isinstance(item, Entry) else f'the word "{item.text}"'


def _some(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _LISTED + 1 else [*lines[:_LISTED], f"... and {len(lines) - _LISTED} more"]
