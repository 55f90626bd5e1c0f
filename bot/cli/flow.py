"""`kefu flow`: check, draw and test a flow."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption

app = typer.Typer(name="flow", help="Check, draw and test flows.", no_args_is_help=True)

FLOW_HELP = "A flow's file, `shop`, `helpdesk` or a side flow's name. By default, what the settings run."
FlowArgument = Annotated[str | None, typer.Argument(help=FLOW_HELP, show_default=False)]
FlowOption = Annotated[str | None, typer.Option(help=FLOW_HELP, show_default=False)]


@app.command()
def check(
    flow: FlowArgument = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Name the line of each fault: an unknown node, a dead end, an unbounded loop, a request with no examples."""
    from bot.cli.offline import file_named, flow_named, rules_taken
    from bot.flows import files
    from bot.settings import load_settings

    settings = load_settings(data)
    sides, warned = () if flow else settings.flow.side, False
    for side in (None, *sides):
        given = side.name if side else flow
        name, found = file_named(given, settings), flow_named(given, settings)
        warnings = files.warnings_of(name, files.source_of(name), found, settings.apps)
        warnings += rules_taken(side, sides) if side else []
        for warning in warnings:
            typer.echo(warning, err=True)
        title = f"{side.name}, on {', '.join(side.where)}," if side else found.tables.name
        verdict = f"can run, with {len(warnings)} warning{'s' * (len(warnings) > 1)}" if warnings else "is sound"
        counts = f"{len(found.nodes)} nodes, {len(found.tables.requests)} requests"
        typer.echo(f"{title} {verdict}: {counts}, version {found.version}")
        warned = warned or bool(warnings)
    raise typer.Exit(1 if strict and warned else 0)


@app.command()
def show(
    flow: FlowArgument = None,
    source: Annotated[bool, typer.Option("--source", help="Print its YAML instead, to start your own from.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Draw a flow as a Mermaid flowchart."""
    from bot.cli.offline import file_named, flow_named
    from bot.flows import files
    from bot.settings import load_settings
    from graph.flow.diagram import mermaid

    settings = load_settings(data)
    text = files.source_of(file_named(flow, settings)) if source else mermaid(flow_named(flow, settings))
    typer.echo(text.rstrip())


@app.command()
def test(
    cases: Annotated[list[Path], typer.Argument(help="YAML files of conversations.", show_default=False)],
    flow: FlowOption = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Play regression conversations. Look-ups are real; nothing is written to the shop."""
    from bot.cli.offline import flow_named, running, side_flows
    from bot.flows import files
    from bot.settings import load_settings
    from graph.flow.cases import Cases
    from graph.flow.faults import FlowInvalid

    settings = load_settings(data)
    found, sides = flow_named(flow, settings), [] if flow else side_flows(settings)
    suites = {}
    for path in cases:
        try:
            suites[path] = Cases.read(files.read_text(path))
        except FlowInvalid as invalid:
            raise files.refusal_of(path, invalid) from None

    async def play() -> list[str]:
        async with running(found, settings, sides) as take_turn:
            return [
                f"{path}:{failure.line}: {failure.message}"
                for path, suite in suites.items()
                for failure in await suite.failures(take_turn)
            ]

    failures = asyncio.run(play())
    total = sum(len(suite.cases) for suite in suites.values())
    typer.echo("\n".join([*failures, f"{total - len(failures)} of {total} conversations passed"]))
    raise typer.Exit(1 if failures else 0)
