"""Options that every command takes."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATA = Path("kefu-data")
DataOption = Annotated[Path, typer.Option("--data", help="The folder with the settings and the store.")]
ChannelOption = Annotated[str, typer.Option(help="As a customer on this channel, such as `wechat` or `email`.")]
PageOption = Annotated[str, typer.Option(help="As a customer on this site or page, such as `shop.example.com/help`.")]
