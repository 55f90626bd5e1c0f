"""`kefu chat`: talk to a flow in the terminal."""

import asyncio
import sys
from typing import Annotated

import typer

from bot.cli.flow import FlowOption
from bot.cli.options import DEFAULT_DATA, ChannelOption, DataOption, PageOption

app = typer.Typer()


@app.command()
def chat(
    flow: FlowOption = None,
    customer: Annotated[str | None, typer.Option(help="Talk as the signed-in customer with this id.")] = None,
    channel: ChannelOption = "web",
    page: PageOption = "",
    trace: Annotated[bool, typer.Option("--trace", help="Show each step of each turn.")] = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Talk to a flow in the terminal, and play the agent too. Nothing is stored or written to the shop."""
    from contextlib import AsyncExitStack

    from bot.cli.offline import flow_named, location_from, running, side_flows
    from bot.cli.terminal import HELP, answer
    from bot.settings import load_settings
    from graph.rehearsal import Rehearsal
    from graph.state.turn import Customer

    settings = load_settings(data)
    channel, page = location_from(channel, page)
    found, sides = flow_named(flow, settings), [] if flow else side_flows(settings)
    stack = AsyncExitStack()
    with asyncio.Runner() as loop:
        take_turn = loop.run(stack.enter_async_context(running(found, settings, sides, asks_apps=True)))
        talk = Rehearsal(take_turn, Customer(id=customer, locale=settings.language, channel=channel, page=page))
        typer.echo(HELP, err=True)
        try:
            while (line := input("> " if sys.stdin.isatty() else "").strip()) != "/quit":
                for shown in loop.run(answer(line, talk, trace)) if line else ():
                    typer.echo(shown)
        except (EOFError, KeyboardInterrupt):
            pass
        finally:
            loop.run(stack.aclose())
