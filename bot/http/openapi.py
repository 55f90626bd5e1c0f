"""The API's description, made from the routes' own models."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from inspect import isclass
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from bot.http.routing import PREFIX, Access, Route
from bot.wire.base import Error

_REFERENCE = "#/components/schemas/{model}"
_BYTES = {"schema": {"type": "string", "format": "binary"}}


class ErrorBody(BaseModel):
    error: Error


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ErrorBody, "serialization")]
    models += [(model, "validation") for route in routes for model in (route.body, route.query) if model]
    models += [(route.returns, "serialization") for route in routes if _is_model(route.returns)]
    references, schemas = models_json_schema(models, ref_template=_REFERENCE)
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        paths.setdefault(PREFIX + route.path, {})[route.method.lower()] = _operation(
            route, references, schemas["$defs"]
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kefu", "version": version("kefu")},
        # Relative, so that it holds behind a proxy's prefix.
        "servers": [{"url": "../.."}],
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(route: Route, references: dict[Any, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    def as_json(model: type[BaseModel], mode: JsonSchemaMode) -> dict[str, Any]:
        return {"application/json": {"schema": references[model, mode]}}

    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.query:
        query = schemas[references[route.query, "validation"]["$ref"].rpartition("/")[2]]
        parameters += [
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query["properties"].items()
        ]
    if _is_model(route.returns):
        content = as_json(route.returns, "serialization")
    else:
        content = (
            {"application/json": {"schema": {"type": "object"}}} if route.returns is type(None) else {"*/*": _BYTES}
        )
    operation = {
        "operationId": route.handler.__name__,
        "summary": route.handler.__name__.replace("_", " ").capitalize(),
        "description": f"For {route.access}. {route.handler.__doc__ or ''}".strip(),
        "tags": [route.path.split("/")[1]],
        "x-access": route.access.name.lower(),
        "security": [] if route.access is Access.ANYONE else [{"token": []}],
        "parameters": parameters,
        "responses": {
            "200": {"description": "Done", "content": content},
            "default": {"description": "Refused", "content": as_json(ErrorBody, "serialization")},
        },
    }
    if route.body:
        operation["requestBody"] = {"required": True, "content": as_json(route.body, "validation")}
    elif route.raw_body:
        operation["requestBody"] = {"required": True, "content": {route.raw_body: _BYTES}}
    return operation


def _is_model(annotation: Any) -> bool:
    return isclass(annotation) and issubclass(annotation, BaseModel)
