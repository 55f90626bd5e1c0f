"""`kefu backup` and `kefu restore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="The zip file to make. By default, named by the time.")] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Save the store, uploads, settings and secrets to one file. The server may keep running."""
    from bot.operations.backup import back_up
    from bot.settings import load_settings

    settings = load_settings(data)
    file = file or Path()
    if file.is_dir():
        file /= f"kefu-{datetime.now(settings.timezone):%Y%m%d-%H%M%S}.zip"
    back_up(settings, file)
    print(file)


@app.command()
def restore(file: Path, data: DataOption = DEFAULT_DATA) -> None:
    """Unpack a backup into a new data folder, and into PostgreSQL if the settings name an empty one."""
    from bot.operations.backup import restore

    store = restore(file, data, tell=lambda line: typer.echo(line, err=True))
    print(f"Restored into {data}. The store is {store}.")
