"""The routes under `/api/v1`, a module a subject. Each module has a `routes`."""

import importlib
import pkgutil

from bot.http.routing import Route


def every_route() -> list[Route]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return [route for module in modules for route in module.routes]
