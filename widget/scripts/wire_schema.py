"""Print every model of `bot.wire`, and each namespace's events, as one JSON Schema document."""

import importlib
import json
import pkgutil
import sys
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

import bot.wire


def describe() -> dict[str, Any]:
    names = sorted(found.name for found in pkgutil.iter_modules(bot.wire.__path__))
    modules = {name: importlib.import_module(f"bot.wire.{name}") for name in names}
    models = dict.fromkeys(
        value
        for module in modules.values()
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, BaseModel) and value is not BaseModel
    )
    refs, schema = models_json_schema([(model, "serialization") for model in models])
    ref = {model: reference for (model, _), reference in refs.items()}
    schema["namespaces"] = {
        name: {
            "events": {event: ref[model] for event, model in module.TO_CLIENT.items()},
            "calls": {event: [ref[model] for model in pair] for event, pair in module.TO_SERVER.items()},
        }
        for name, module in modules.items()
        if hasattr(module, "TO_SERVER")
    }
    return schema


if __name__ == "__main__":
    json.dump(describe(), sys.stdout)
