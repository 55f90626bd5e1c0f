"""`kefu shop`: the connection to a shop's orders."""

import asyncio
from importlib.resources import files
from typing import Annotated

import typer

from bot.cli.options import DEFAULT_DATA, DataOption
from bot.refusal import Refusal

app = typer.Typer(name="shop", help="Connect a shop's orders.", no_args_is_help=True)


@app.command()
def check(
    customer: Annotated[str | None, typer.Option(help="The id of a customer who has orders.")] = None,
    order: Annotated[str | None, typer.Option(help="An order number, best of one that has shipped.")] = None,
    proof: Annotated[str | None, typer.Option(help="The last four digits of that order's phone number.")] = None,
    product: Annotated[str | None, typer.Option(help="A product's id. By default the catalogue's first.")] = None,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Try the shop's interface, reading only, and say what is wrong."""
    from bot.catalogue import store
    from bot.settings import load_settings
    from bot.shop.check import check_shop
    from bot.store.connect import open_database

    settings, sample = load_settings(data), None
    if settings.shop.live_products or settings.shop.products:
        with open_database(settings) as db:
            sample = next((each for each in store.load(db).products if product in (None, each.id)), None)
        if product and not sample:
            raise Refusal("not_found", f"the catalogue has no product {product}")
    findings = asyncio.run(check_shop(settings.shop, customer, order, proof, sample))
    for finding in findings:
        typer.echo(f"{finding.verdict:8}{finding.subject}{': ' if finding.detail else ''}{finding.detail}")
    if faults := sum(finding.verdict == "fault" for finding in findings):
        raise Refusal("shop_faulty", f"the shop failed {faults} of {len(findings)} checks")


@app.command()
def openapi(data: DataOption = DEFAULT_DATA) -> None:
    """Print the OpenAPI description of what a shop implements."""
    typer.echo(files("bot.shop").joinpath("openapi.yaml").read_text("utf-8"), nl=False)
