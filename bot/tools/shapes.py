"""A tool's arguments on their way to a request, and its response on the way to a result."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import JsonValue
from yarl import URL

from bot.settings.tools import PLACEHOLDER, ToolSettings
from graph.tools import ToolFailed

MAX_REASON = 300


@dataclass(frozen=True, slots=True)
class HttpRequest:
    url: URL
    body: bytes


def build_request(tool: ToolSettings, arguments: Mapping[str, JsonValue]) -> HttpRequest:
    given: dict[str, JsonValue] = {name: value for name, value in arguments.items() if value is not None}
    _validate(given, tool.parameters, "bad_arguments")
    url = _fill(tool.url, given)
    in_url = PLACEHOLDER.findall(tool.url)
    rest: JsonValue = {name: value for name, value in given.items() if name not in in_url}
    if tool.send:
        rest = _reshape(tool.send, given, "bad_arguments")
    if tool.method not in ("GET", "DELETE"):
        return HttpRequest(url, json.dumps(rest).encode())
    if not isinstance(rest, dict):
        raise ToolFailed("bad_arguments", "`send` must give an object, to go in the query")
    return HttpRequest(url.extend_query({name: _text(value) for name, value in rest.items()}), b"")


def read_result(tool: ToolSettings, response: JsonValue) -> JsonValue:
    if tool.error and (reason := _reshape(tool.error, response, "bad_result")):
        raise ToolFailed("refused", _text(reason)[:MAX_REASON])
    result = _reshape(tool.result, response, "bad_result") if tool.result else response
    if tool.returns is not None:
        _validate(result, tool.returns, "bad_result")
    return result


def without_nulls(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def _fill(template: str, arguments: Mapping[str, JsonValue]) -> URL:
    def escaped(match: re.Match[str]) -> str:
        text = _text(arguments.get(match[1], ""))
        if not text:
            raise ToolFailed("bad_arguments", f"{match[1]} is missing")
        # Escaping is not enough for these: proxies decode a path before they resolve its dots.
        if {".", ".."} & set(re.split(r"[/\\;]", text)):
            raise ToolFailed("bad_arguments", f"{match[1]} would leave its place in the address")
        return quote(text, safe="", errors="replace")

    return URL(PLACEHOLDER.sub(escaped, template))


def _text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _reshape(expression: str, value: JsonValue, code: str) -> JsonValue:
    import jmespath

    try:
        # JMESPath gives null for a field that is absent.
        return without_nulls(jmespath.search(expression, value))
    except (ValueError, TypeError) as error:
        raise ToolFailed(code, f"the mapping does not fit: {error}"[:MAX_REASON]) from None


def _validate(value: JsonValue, schema: dict[str, JsonValue], code: str) -> None:
    if schema == {"type": "object"} and isinstance(value, dict):
        return
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    if error := best_match(Draft202012Validator(schema).iter_errors(value)):
        raise ToolFailed(code, f"{error.json_path}: {error.message}"[:MAX_REASON])
