"""`kefu products`: the catalogue."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import DEFAULT_DATA, DataOption
from bot.cli.output import export_format, opened, progress_bar, say, tolerate_any_character, write_export
from bot.refusal import Refusal

if TYPE_CHECKING:
    from bot.wire.products import ImportProgress, ProductImportReport
    from graph.values import Language

app = typer.Typer(name="products", help="Import and export the catalogue.", no_args_is_help=True)
app.callback()(tolerate_any_character)

_AUTHOR = "command line"


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="XLSX, XLS, ODS, CSV, TSV or JSON.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would change, and save nothing.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Remove all that is not in this file.")] = False,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Leave out and report rows that would refuse the import.")
    ] = False,
    currency: Annotated[str | None, typer.Option(help="Of prices with no sign, such as USD.")] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Add or update products, all or nothing. A running server takes them up by itself."""
    from bot.catalogue.edits import import_file
    from bot.faults import parsed
    from bot.texts import text
    from bot.wire.products import ProductImport
    from kb.files.opening import load
    from kb.files.table import FileRefused

    flags = {"dry_run": dry_run, "replace": replace, "skip_bad_rows": skip_bad_rows, "currency": currency}
    options = parsed(ProductImport, {"name": file.name.encode(errors="replace").decode() or ".", **flags})
    with opened(data) as (settings, db), progress_bar(text(settings.language, "products.reading")) as show:
        language = settings.language

        def tell(progress: "ImportProgress") -> None:
            if progress.total:
                show(progress.done, progress.total)
            elif progress.stage != "reading":
                say(text(language, f"products.{progress.stage}", name=options.name))

        try:
            content = load(file)
        except FileRefused as error:
            raise Refusal("bad_file", error.place.saying(error.cause, language)) from error
        report = import_file(db, content, options, _AUTHOR, language, tell)
    for warning in report.warnings:
        say(text(language, "products.warning", warning=warning))
    print(*_report_lines(report, language, dry_run), sep="\n")


@app.command()
def export(
    form: Annotated[
        Literal["xlsx", "csv", "jsonl"] | None,
        typer.Option("--format", case_sensitive=False, help="By default the output's ending, else csv."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write. Without it, stdout.")
    ] = None,
    template: Annotated[bool, typer.Option("--template", help="A few examples to fill in, instead.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Write every product in a form that can be edited and imported again."""
    from bot.catalogue.edits import export_file
    from bot.wire.products import ProductExport

    chosen = export_format(form, output, "csv")
    with opened(data) as (settings, db):
        options = ProductExport.model_validate({"format": chosen, "template": template})
        written = export_file(db, options, settings.language)
    write_export(written, output)


@app.command()
def history(data: DataOption = DEFAULT_DATA) -> None:
    """List the versions that are kept."""
    from bot.catalogue import store

    with opened(data) as (settings, db):
        for made in db.read_now(store.versions):
            when = f"{datetime.fromtimestamp(made.created_at, settings.timezone):%Y-%m-%d %H:%M}"
            note = made.note if made.restored is None else f"rollback {made.restored}"
            print(made.version, when, made.author, f"+{made.added} ~{made.changed} -{made.removed}", note, sep="\t")


@app.command()
def rollback(
    version: Annotated[int, typer.Argument(min=0, max=2**31 - 1, help="0 is the empty catalogue.")],
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Make a new version with the products of an earlier one."""
    from bot.catalogue.edits import restore
    from bot.texts import text

    with opened(data) as (settings, db):
        print(text(settings.language, "products.restored", version=restore(db, version, _AUTHOR), earlier=version))


def _report_lines(report: "ProductImportReport", language: "Language", dry_run: bool) -> Iterator[str]:
    from bot.texts import text

    by_meaning: dict[str, list[str]] = {}
    for heading, meaning in report.columns.items():
        by_meaning.setdefault(meaning, []).append(heading)
    for meaning, headings in by_meaning.items():
        yield f"{text(language, f'products.column.{meaning}')} ← {', '.join(headings)}"
    for change in report.changes:
        before, after = change.before, change.after
        if before and after:
            fields = [name for name, value in after if value != getattr(before, name)]
            yield f"~ {after.id} {after.name}: {', '.join(text(language, f'products.column.{f}') for f in fields)}"
        elif product := before or after:
            yield f"{'+' if after else '-'} {product.id} {product.name}"
    yield from (text(language, "products.skipped", row=row) for row in report.skipped_rows)
    counts = report.model_dump(include={"added", "changed", "removed", "unchanged", "skipped", "version"})
    outcome = text(language, "products.dry_run" if dry_run else "products.saved", **counts)
    yield text(language, "products.counts", **counts) + outcome
