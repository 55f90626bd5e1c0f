"""`kefu kb`: the knowledge base."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import DEFAULT_DATA, ChannelOption, DataOption, PageOption
from bot.cli.output import emit, export_format, opened, progress_bar, say, tolerate_any_character, write_export
from bot.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Sequence

    from kb.entry import Entry

app = typer.Typer(name="kb", help="Import, export and test the knowledge base.", no_args_is_help=True)
words_app = typer.Typer(name="words", help="The shop's own synonyms and product names.", no_args_is_help=True)
app.add_typer(words_app)
app.callback()(tolerate_any_character)

_AUTHOR = "command line"
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write. Without it, stdout.")]
Form = Annotated[
    Literal["xlsx", "csv", "jsonl"] | None,
    typer.Option("--format", case_sensitive=False, help="By default the output's ending, else jsonl."),
]


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help="XLSX, XLS, CSV, TSV, JSON, Markdown, text, DOCX or PDF.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would change, and save nothing.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Remove every entry that is not in these files.")] = False,
    drop_learnt: Annotated[
        bool, typer.Option("--drop-learnt", help="Remove the console's similar questions that these files lack.")
    ] = False,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Leave out and report rows that would refuse the import.")
    ] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Add or update entries, all or nothing."""
    from bot.knowledge.embedder import open_embedder
    from bot.knowledge.importing import import_reading, read_or_refuse
    from bot.knowledge.reports import import_lines, import_warnings

    say(f"Reading {', '.join(path.name for path in files)}")
    reading = read_or_refuse(files, skip_bad_rows=skip_bad_rows)
    with opened(data) as (settings, db), progress_bar() as progress:
        report = import_reading(
            db,
            reading,
            author=_AUTHOR,
            replace=replace,
            drop_learnt=drop_learnt,
            dry_run=dry_run,
            embedder=lambda: open_embedder(settings.knowledge),
            progress=progress,
        )
    for warning in import_warnings(report, settings.language):
        say(f"warning: {warning}")
    print(*import_lines(report, dry_run=dry_run), sep="\n")


@app.command()
def export(form: Form = None, output: Output = None, data: DataOption = DEFAULT_DATA) -> None:
    """Write every entry in a form that can be edited and imported again."""
    from bot.knowledge import store

    with opened(data) as (settings, db):
        _write(db.read_now(store.contents).entries, form, output, settings.language)


@app.command()
def template(
    output: Annotated[Path, typer.Argument(help="An .xlsx, .csv or .jsonl file.")] = Path("faq-template.xlsx"),
    language: Annotated[Literal["zh", "en"], typer.Option(help="The language of the headings.")] = "zh",
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Write a file with the columns and three examples, to fill in and import."""
    from kb.files.read import template_entries

    if output.exists():
        raise Refusal("file_exists", f"{output} exists already; give another name")
    _write(template_entries(), None, output, language, is_template=True)


@app.command()
def match(channel: ChannelOption = "web", page: PageOption = "", data: DataOption = DEFAULT_DATA) -> None:
    """For each line of stdin, print the decision and the three best entries as JSON."""
    from bot.cli.offline import location_from
    from bot.knowledge.embedder import open_embedder
    from bot.knowledge.live import LiveKnowledge

    location = location_from(channel, page)
    with opened(data) as (settings, db):
        knowledge = LiveKnowledge(db, settings, open_embedder(settings.knowledge))
        with progress_bar() as progress:
            knowledge.refresh(progress, hurry=False)
        if not knowledge.entries:
            say("warning: the knowledge base is empty; fill it with `kefu kb import`")
        for line in sys.stdin.buffer:
            found = knowledge.match(line.decode(sys.stdin.encoding, errors="replace").strip(), location)
            candidates = [{"question": c.entry.question, "score": round(c.score, 4)} for c in found.candidates[:3]]
            result = {"decision": found.decision, "candidates": candidates, "version": found.version}
            emit(f"{json.dumps(result, ensure_ascii=False)}\n".encode())


@app.command("eval")
def evaluate(
    questions: Annotated[
        Path | None,
        typer.Argument(help="Rows of a customer's text and its entry's question (empty if none answers it)."),
    ] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Score matching on your own labelled questions, or else by leaving similar questions out."""
    from bot.knowledge.reports import evaluation_lines
    from bot.knowledge.trial import run_trial

    with opened(data) as (settings, db), progress_bar("Matching") as progress:
        outcomes, entries = run_trial(db, settings, questions, progress)
    print(*evaluation_lines(outcomes, entries), sep="\n")


@app.command()
def stale(data: DataOption = DEFAULT_DATA) -> None:
    """List the entries that have expired, or that nobody has touched for half a year."""
    from bot.knowledge import store

    with opened(data) as (settings, db):
        today = datetime.now(settings.timezone).date()
        for entry in db.read_now(store.contents).entries:
            if entry.valid_until and entry.valid_until < today:
                print(f"expired after {entry.valid_until}\t{entry.question}\t{entry.source}")
            elif entry.is_stale(today):
                print(f"possibly stale, from {entry.updated_at:%Y-%m-%d}\t{entry.question}\t{entry.source}")


@app.command()
def history(
    version: Annotated[int | None, typer.Argument(min=1, max=2**31 - 1, help="Show what this version changed.")] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """List the latest versions."""
    from bot.knowledge import store
    from bot.knowledge.reports import describe

    with opened(data) as (settings, db):
        if version is None:
            for made in db.read_now(store.versions):
                when = f"{datetime.fromtimestamp(made.created_at, settings.timezone):%Y-%m-%d %H:%M}"
                print(
                    made.number,
                    when,
                    made.author,
                    f"+{made.added} ~{made.changed} -{made.removed}",
                    made.note,
                    sep="\t",
                )
        elif changes := db.read_now(store.difference, version - 1, version):
            print(*map(describe, changes), sep="\n")
        else:
            raise Refusal("not_found", f"there is no version {version}")


@app.command()
def rollback(version: int, data: DataOption = DEFAULT_DATA) -> None:
    """Make a new version with the entries and words of an earlier one."""
    from bot.knowledge import edits

    with opened(data) as (_, db):
        print(f"Version {db.write_now(edits.roll_back, version, _AUTHOR)} has the contents of version {version}.")


@words_app.command("add")
def add_word(
    word: Annotated[str, typer.Argument(help="The word as your FAQ writes it.")],
    synonyms: Annotated[list[str] | None, typer.Argument(help="What customers call it instead.")] = None,
    product: Annotated[bool, typer.Option("--product", help="Never answer about it with another product.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Add a word, or more synonyms to one."""
    from bot.knowledge import edits

    with opened(data) as (_, db):
        print(f"Version {db.write_now(edits.extend_word, word, synonyms or [], product, _AUTHOR)}.")


@words_app.command("remove")
def remove_word(word: str, data: DataOption = DEFAULT_DATA) -> None:
    """Remove a word with its synonyms."""
    from bot.knowledge import edits
    from kb.words import Word

    with opened(data) as (_, db):
        print(f"Version {db.write_now(edits.remove, Word, Word(text=word).id, _AUTHOR)}.")


@words_app.command("list")
def list_words(data: DataOption = DEFAULT_DATA) -> None:
    """Print a line of JSON for each word."""
    from bot.knowledge import store

    with opened(data) as (_, db):
        for word in db.read_now(store.contents).words:
            emit(f"{word.model_dump_json()}\n".encode())


def _write(
    entries: "Sequence[Entry]", form: str | None, output: Path | None, language: str, *, is_template: bool = False
) -> None:
    from kb.files.write import Format, Language, write_entries

    chosen = Format(export_format(form, output, Format.JSONL))
    try:
        written = write_entries(entries, chosen, Language(language), template=is_template)
    except ValueError as error:
        raise Refusal("bad_format", str(error)) from error
    write_export(written, output)
    if output:
        say(f"Wrote {len(entries)} entries to {output}")
