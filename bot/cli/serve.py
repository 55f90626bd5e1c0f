"""`kefu serve`."""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add a fictional shop, its FAQ and an admin.")] = False,
    workers: Annotated[int, typer.Option(min=1, max=64, help="More than one needs PostgreSQL and Redis.")] = 1,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Run the chat, the console and the API."""
    from bot.logs import configure_logs
    from bot.server.launch import serve
    from bot.settings import load_settings

    settings = load_settings(data)
    configure_logs(as_json=settings.log_format == "json")
    serve(settings, host, port, with_demo=demo, workers=workers)
