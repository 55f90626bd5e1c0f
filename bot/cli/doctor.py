"""`kefu doctor`."""

import typer

from bot.cli.options import DEFAULT_DATA, DataOption
from bot.refusal import Refusal

app = typer.Typer()


@app.command()
def doctor(data: DataOption = DEFAULT_DATA) -> None:
    """Check the settings, database, Redis, models, flow, shop and channels, and say how to mend each."""
    from bot.operations.doctor import examine
    from bot.settings import load_settings

    failed = []
    for finding in examine(load_settings(data)):
        print(f"{'FAIL' if finding.mend else 'ok':6}{finding.subject:12}{finding.said}", flush=True)
        if finding.mend:
            print(f"{'':18}To mend it: {finding.mend}.")
            failed.append(finding.subject)
    if failed:
        raise Refusal("unhealthy", f"these need mending: {', '.join(failed)}")
