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
    full: Annotated[bool, typer.Option("--full", help="Print the whole reading, and its commands.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """For each line of stdin, print its intent as JSON, as for a first message."""
    import asyncio

    from bot.cli.offline import interpreting
    from bot.settings import load_settings

    async def read_all() -> None:
        async with interpreting(load_settings(data)) as interpret:
            for line in sys.stdin.buffer:
                found = await interpret(line.decode("utf-8-sig", errors="replace"))
                if found.failure:
                    typer.echo(f"The model failed ({found.failure}), so the examples' reading stands", err=True)
                shown = found.summary().model_dump(mode="json", include=None if full else _BRIEF)
                typer.echo(json.dumps(shown | found.traced() if full else shown, ensure_ascii=False).encode())

    asyncio.run(read_all())
