"""Put files into the knowledge base, all or nothing."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from bot.knowledge import store
from bot.knowledge.store import Change
from bot.knowledge.vectors import Progress, StoredEmbedder
from bot.refusal import Refusal
from bot.store.database import Database
from graph.values import Language
from kb.embedding import Embedder, EmbeddingUnavailable
from kb.entry import Entry
from kb.files.notes import FileNote
from kb.files.read import read_files
from kb.files.reading import ParsedFiles
from kb.files.table import FileRefused
from kb.merge import Merge, merge, shared_phrasings
from kb.voters import off_topic_examples, voters
from kb.words import Thesaurus

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ImportReport:
    merge: Merge
    skipped: list[str]
    notes: list[str]
    shared: dict[str, list[Entry]]
    # The knowledge base's version afterwards.
    version: int
    # That the files were reported on in.
    language: Language = "en"


def import_files(db: Database, paths: Sequence[Path], *, author: str = "kefu", replace: bool = False) -> ImportReport:
    """The plain way in. Whoever next opens the knowledge base embeds the new texts."""
    return import_reading(db, read_or_refuse(paths), author=author, replace=replace)


def read_or_refuse(paths: Sequence[Path], *, skip_bad_rows: bool = False) -> ParsedFiles:
    try:
        return read_files(paths, skip_bad_rows=skip_bad_rows)
    except FileRefused as error:
        raise Refusal("bad_file", FileNote("not_imported", cause=error)) from error


def import_reading(
    db: Database,
    reading: ParsedFiles,
    *,
    author: str,
    replace: bool = False,
    drop_learnt: bool = False,
    dry_run: bool = False,
    embedder: Callable[[], Embedder | None] = lambda: None,
    progress: Progress | None = None,
) -> ImportReport:
    """New texts are embedded before the commit, so that a running server can use the version at once."""
    note = "import " + ", ".join(dict.fromkeys(place.file for place in reading.places.values()))
    while True:
        present = db.read_now(store.contents)
        now = datetime.now(UTC).replace(microsecond=0)
        plan = merge(present.entries, reading, now, replace=replace, drop_learnt=drop_learnt)
        version: int | None = present.version
        if not dry_run:
            new = [*plan.added, *(after for _, after in plan.changed)]
            if new and (model := embedder()):
                _embed(StoredEmbedder(db, model, progress), new, Thesaurus(present.words))
            version = db.write_now(_commit, plan, present.version, author, note)
        if version is not None:
            return ImportReport(plan, reading.skipped, reading.notes, shared_phrasings(plan.entries), version)


def _embed(embedder: Embedder, entries: Sequence[Entry], thesaurus: Thesaurus) -> None:
    try:
        embedder.embed(
            [*(text for entry in entries for text in voters(entry, thesaurus)), *off_topic_examples(entries)]
        )
    except EmbeddingUnavailable as error:
        log.warning("The new entries will be embedded later, because %s", error)


def _commit(conn: Connection, plan: Merge, based_on: int, author: str, note: str) -> int | None:
    """None when somebody else got in first, and the plan must be made again."""
    if store.lock(conn) != based_on:
        return None
    changes = [
        *(Change(None, entry) for entry in plan.added),
        *(Change(before, after) for before, after in plan.changed),
        *(Change(entry, None) for entry in plan.removed),
    ]
    return store.commit(conn, changes, based_on, author, note)
