"""A channel's settings, from Kefu's own or from the admin's page, and the form that asks for them."""

import json
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic import SecretStr, ValidationError
from pydantic.fields import FieldInfo
from sqlalchemy import Connection

from bot.channels.adapter import Adapter, AdapterSettings
from bot.channels.adapters import ADAPTERS
from bot.faults import invalid
from bot.refusal import FieldFault, Refusal
from bot.settings import Settings
from bot.store import channels, threads
from bot.store.channels import ChannelRow
from bot.texts import catalogue
from bot.wire.channels import ChannelFault, ChannelField, ChannelView, Wording
from graph.values import Language

AdapterType = type[Adapter[Any]]
FieldKind = Literal["text", "secret", "number", "switch", "choice"]

CALLBACKS = "/callbacks/"
_KINDS: dict[object, FieldKind] = {SecretStr: "secret", int: "number", float: "number", bool: "switch"}


def adapter_type(name: str) -> AdapterType:
    found = next((one for one in ADAPTERS if one.name == name), None)
    if found is None:
        raise Refusal("not_found", f"there is no such channel; Kefu has {', '.join(one.name for one in ADAPTERS)}")
    return found


def values_of(name: str, settings: Settings, row: ChannelRow | None) -> Mapping[str, object] | None:
    """The settings win over the page."""
    return settings.channels.get(name) or (json.loads(row.settings) if row and row.settings else None)


def checked(name: str, values: Mapping[str, object]) -> AdapterSettings:
    try:
        return adapter_type(name).settings_model.model_validate(values)
    except ValidationError as error:
        raise invalid(error) from None


def check_settings(settings: Settings) -> None:
    for name, values in settings.channels.items():
        try:
            checked(name, values)
        except Refusal as refusal:
            raise Refusal("bad_settings", f"wrong settings for channels.{name}: {refusal.message}") from refusal


def save(conn: Connection, settings: Settings, name: str, typed: Mapping[str, str]) -> None:
    model = _changeable(settings, name).settings_model
    if strange := typed.keys() - _form(model).keys():
        raise Refusal("invalid", f"{min(strange)}: the form has no such field")
    before = json.loads(channels.locked(conn, name).settings or "{}")
    values = {field: value.strip() for field, value in typed.items() if value.strip()}
    kept = {field: before[field] for field in before.keys() - values.keys() if _is_secret(model, field)}
    new = checked(name, values | kept)
    # Otherwise an admin could read a secret by having it sent to a server of their own.
    if kept and _servers(new) != _servers(checked(name, before)):
        raise Refusal(
            "invalid",
            f"{min(kept)}: enter it again, because the server has changed",
            (FieldFault(min(kept), "missing"),),
        )
    channels.change(conn, name, settings=json.dumps(values | kept), error=None)


def remove(conn: Connection, settings: Settings, name: str) -> None:
    """Its conversations stay. Its cursors go, so that setting it up again does not answer what came meanwhile."""
    channels.change(conn, _changeable(settings, name).name, settings=None, state="{}", error=None)


def _changeable(settings: Settings, name: str) -> AdapterType:
    if settings.channels.get(name):
        raise Refusal("conflict", "this channel is set in kefu.toml or the environment, so change it there")
    return adapter_type(name)


def _servers(settings: AdapterSettings) -> list[object]:
    return [getattr(settings, field) for field in settings.server_fields]


def view(conn: Connection, settings: Settings, name: str) -> ChannelView:
    adapter, row = adapter_type(name), channels.every(conn).get(name)
    values = values_of(name, settings, row) or {}
    path = CALLBACKS + name if adapter.has_callback else None
    return ChannelView(
        name=name,
        title=wording(f"channel.{name}.title") or _as_it_is(name),
        help=wording(f"channel.{name}.help"),
        source="settings" if settings.channels.get(name) else "page" if values else None,
        callback_path=path,
        callback_url=settings.public_url + path if settings.public_url and path else None,
        fields=[_field(name, field, info, values.get(field)) for field, info in _form(adapter.settings_model).items()],
        error=ChannelFault.model_validate_json(row.error) if values and row and row.error else None,
        received_at=threads.last_received(conn, name),
    )


def _form(model: type[AdapterSettings]) -> dict[str, FieldInfo]:
    return {field: info for field, info in model.model_fields.items() if field not in model.settings_only}


def _field(channel: str, name: str, info: FieldInfo, value: object) -> ChannelField:
    kind, key = _kind(info), f"channel.{channel}.field.{name}"
    shown = None if kind == "secret" else value if value is not None or info.is_required() else info.default
    return ChannelField(
        name=name,
        label=wording(key) or _as_it_is(name),
        help=wording(f"{key}.help"),
        kind=kind,
        required=info.is_required(),
        options=_options(info.annotation),
        value=None if shown is None else str(shown).lower() if kind == "switch" else str(shown),
        is_set=value is not None,
    )


def _is_secret(model: type[AdapterSettings], field: str) -> bool:
    return field in model.model_fields and _kind(model.model_fields[field]) == "secret"


def _kind(info: FieldInfo) -> FieldKind:
    if _options(info.annotation):
        return "choice"
    return next((_KINDS[one] for one in _within(info.annotation) if isinstance(one, type) and one in _KINDS), "text")


def _options(annotation: object) -> list[str]:
    return [str(value) for one in _within(annotation) if get_origin(one) is Literal for value in get_args(one)]


def _within(annotation: object) -> list[object]:
    """A type, and those that it is made of, as in `Annotated[SecretStr, ...] | None`."""
    return [annotation, *(inner for argument in get_args(annotation) for inner in _within(argument))]


def wording(key: str) -> Wording | None:
    return {language: catalogue(language)[key] for language in get_args(Language) if key in catalogue(language)} or None


def _as_it_is(name: str) -> Wording:
    return dict.fromkeys(get_args(Language), name)
