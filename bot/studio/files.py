"""FAQ files into the draft, and out of it. These block, and are meant for a worker thread."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from bot.knowledge.importing import ImportReport
from bot.knowledge.reports import import_warnings
from bot.refusal import Refusal
from bot.store.database import Database
from bot.studio import draft
from bot.studio.differences import difference
from bot.texts import text
from bot.wire.knowledge import EntryExport, EntryImport, EntryImportReport
from graph.values import Language
from kb.entry import Entry
from kb.files.notes import FileNote
from kb.merge import merge, shared_phrasings
from kb.notes import cause_of

_LISTED = 20

_Changes = list[tuple[Entry | None, Entry | None]]


def import_file(
    db: Database, content: bytes, options: EntryImport, author: str, language: Language
) -> EntryImportReport:
    from kb.files.read import read_file
    from kb.files.reading import ParsedFiles
    from kb.files.table import FileRefused

    reading = ParsedFiles(options.skip_bad_rows, language)
    try:
        read_file(options.name, content, reading)
    except FileRefused as error:
        raise Refusal("bad_file", FileNote("not_imported", cause=error)) from error
    reading.finish()
    whole, revision = db.read_now(lambda conn: (draft.load(conn), draft.knowledge_revision(conn)))
    now = datetime.now(UTC).replace(microsecond=0)
    plan = merge(whole.entries(), reading, now, replace=options.replace, drop_learnt=options.drop_learnt)
    kinds: list[_Changes] = [[(None, e) for e in plan.added], [*plan.changed], [(e, None) for e in plan.removed]]
    if not options.dry_run:
        draft.check_seen(options.revision or revision, revision)
        db.write_now(_stage, [change for kind in kinds for change in kind], revision, author)
    report = ImportReport(
        plan, reading.skipped, reading.notes, shared_phrasings(plan.entries), whole.live.version, language
    )
    return EntryImportReport(
        revision=revision,
        added=len(plan.added),
        changed=len(plan.changed),
        removed=len(plan.removed),
        unchanged=plan.unchanged,
        skipped=len(reading.skipped),
        changes=[difference(*change) for kind in kinds for change in kind[:_LISTED]],
        warnings=[*_some(list(import_warnings(report, language)), language), *_some(reading.skipped, language)],
        kept=len(plan.kept),
        kept_phrasings=plan.kept[:_LISTED],
    )


def export_file(db: Database, options: EntryExport) -> bytes:
    from kb.files import write
    from kb.files.read import template_entries

    if template := options.of == "template":
        entries = template_entries()
    else:
        whole = db.read_now(draft.load)
        entries = whole.entries() if options.of == "draft" else whole.live.entries
    form, language = write.Format(options.format), write.Language(options.language)
    try:
        return write.write_entries(entries, form, language, template=template)
    except ValueError as error:
        raise Refusal("bad_entry", cause_of(error)) from error


def _some(lines: list[str], language: Language) -> list[str]:
    more = len(lines) - _LISTED
    return [*lines[:_LISTED], text(language, "more_warnings", count=more)] if more > 0 else lines


def _stage(conn: Connection, changes: _Changes, revision: str, author: str) -> None:
    draft.lock(conn)
    draft.check_seen(revision, draft.knowledge_revision(conn))
    draft.stage(conn, changes, author)
