"""`kefu intent`: how messages are understood."""

import json
import sys
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption

app = typer.Typer()

_BRIEF = {"intent", "confidence", "layer", "request", "mode", "act"}


@app.command()
def intent(
    full: Annotated[bool, typer.Option("--full", help="Print the whole reading: parts, details, urgency.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """For each line of stdin, print its intent as JSON, as for a first message."""
    import asyncio

    from bot.settings import load_settings
    from bot.understanding.funnel import Funnel

    funnel = Funnel(load_settings(data))
    with asyncio.Runner() as loop:
        try:
            for line in sys.stdin.buffer:
                reading = loop.run(funnel.read(line.decode("utf-8-sig", errors="replace").strip()))
                shown = reading.model_dump(mode="json", include=None if full else _BRIEF)
                typer.echo(json.dumps(shown, ensure_ascii=False).encode())
        finally:
            loop.run(funnel.close())
