"""The `kefu` command.

Each module named in `_MODULES` has an `app` and imports its heavy parts inside its commands, so `--help` is quick.
"""

import gc
import importlib
import os
import sys

import typer

from bot.refusal import Refusal

_MODULES = ("serve", "staff", "kb", "products", "intent", "flow", "chat", "shop", "db", "backup", "doctor")


def main() -> None:
    # The matrices are tiny, and these libraries' idle threads would spin on the other cores.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Starting makes a million objects and little garbage, and the collector would walk them again and again.
    gc.set_threshold(100_000)
    app = typer.Typer(help="Kefu, a customer-service system.", no_args_is_help=True, pretty_exceptions_enable=False)
    for name in _MODULES:
        app.add_typer(importlib.import_module(f"bot.cli.{name}").app)
    try:
        app()
    except Refusal as refusal:
        sys.exit(f"kefu: {refusal.message}")
