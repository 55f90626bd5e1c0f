"""Settings: `kefu.toml` in the data folder, overridden by `KEFU_*` in the environment."""

import contextlib
import logging
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, IPvAnyNetwork, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bot.refusal import Refusal
from bot.settings.apps import AppSettings
from bot.settings.flow import FlowSettings
from bot.settings.groups import Desk, LimitSettings, Timing, Widget
from bot.settings.integrations import Retention, WebhookSettings
from bot.settings.knowledge import KnowledgeSettings
from bot.settings.llm import LlmSettings
from bot.settings.shop import ShopSettings
from bot.settings.tools import ToolSettings
from graph.interpret.settings import UnderstandingSettings
from graph.values import Language

log = logging.getLogger(__name__)

SETTINGS_FILE = "kefu.toml"
_PREFIX = "KEFU_"
_READ_ELSEWHERE = {"cache_dir"}
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def _as_origin(text: str) -> str:
    """Browsers send an origin in lower case, with no path and no default port."""
    if text == "*":
        return text
    parts = urlsplit(text.strip().lower())
    if not (parts.scheme and parts.netloc) or "*" in parts.netloc:
        raise ValueError(f"{text!r} is not an origin such as https://shop.example")
    return f"{parts.scheme}://{parts.netloc.removesuffix(_DEFAULT_PORTS.get(parts.scheme, ''))}"


def _as_public_url(text: str) -> str:
    parts = urlsplit(text.strip())
    if parts.scheme not in _DEFAULT_PORTS or not parts.netloc or parts.query or parts.fragment or len(text) > 300:
        raise ValueError("it must look like https://help.shop.example")
    return parts.geturl().rstrip("/")


def _as_redis_url(url: SecretStr) -> SecretStr:
    parts = urlsplit(url.get_secret_value())
    if parts.scheme not in ("redis", "rediss", "unix") or parts.port == 0:
        raise ValueError("it must look like redis://host:6379/0")
    return url


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
    )

    data: Path
    # What staff read, and what customers read until they show their own.
    language: Language = "zh"
    timezone: ZoneInfo = ZoneInfo("Asia/Shanghai")
    database_url: SecretStr | None = None
    redis_url: Annotated[SecretStr, AfterValidator(_as_redis_url)] | None = None
    # Where customers and services reach Kefu.
    public_url: Annotated[str, AfterValidator(_as_public_url)] | None = None
    allowed_origins: tuple[Annotated[str, AfterValidator(_as_origin)], ...] = ()
    trusted_proxies: tuple[IPvAnyNetwork, ...] = ()
    identity_secret: SecretStr | None = None
    log_format: Literal["text", "json"] = "text"
    limits: LimitSettings = LimitSettings()
    desk: Desk = Desk()
    timing: Timing = Timing()
    widget: Widget = Widget()
    webhooks: WebhookSettings = WebhookSettings()
    retention: Retention = Retention()
    knowledge: KnowledgeSettings = KnowledgeSettings()
    understanding: UnderstandingSettings = UnderstandingSettings()
    flow: FlowSettings = FlowSettings()
    llm: LlmSettings = LlmSettings()
    apps: dict[str, AppSettings] = {}
    tools: dict[str, ToolSettings] = {}
    shop: ShopSettings = ShopSettings()
    # Each channel's adapter checks its own.
    channels: Annotated[dict[str, dict[str, str | bool | int | float]], Field(repr=False)] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(data: Path) -> Settings:
    """Make the data folder on first use, and read its settings."""
    path = data / SETTINGS_FILE
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings = Settings(**{**written_settings(data), "data": data})
    except OSError as error:
        raise Refusal("bad_settings", f"cannot use the data folder {data}: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal("bad_settings", f"{path} is not TOML in UTF-8: {error}") from error
    except SettingsError as error:
        raise Refusal("bad_settings", f"{error}: write a list or a group in the environment as JSON") from error
    except ValidationError as error:
        raise Refusal("bad_settings", f"wrong settings in {path} or the environment: {_faults(error)}") from error
    _warn_of_unknown_variables()
    _warn_of_a_misplaced_file(path)
    # Only --data chooses the folder, because the file was read from there.
    return settings.model_copy(update={"data": data.resolve()})


def written_settings(data: Path) -> dict[str, Any]:
    """The file alone, unchecked and without the environment."""
    path = data / SETTINGS_FILE
    return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}


def _faults(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {'unknown key' if fault['type'] == 'extra_forbidden' else fault['msg']}"
        for fault in error.errors()
    )


def _warn_of_unknown_variables() -> None:
    """Only a warning: container platforms set variables such as KEFU_PORT by themselves."""
    known = (Settings.model_fields.keys() - {"data"}) | _READ_ELSEWHERE
    for name in os.environ:
        if name.startswith(_PREFIX) and name.removeprefix(_PREFIX).split("__")[0].lower() not in known:
            log.warning("%s is not a setting, and is ignored", name)


def _warn_of_a_misplaced_file(read: Path) -> None:
    with contextlib.suppress(OSError):
        here = Path(SETTINGS_FILE).resolve()
        if here.exists() and here != read.resolve():
            log.warning("%s is ignored: settings are read from the data folder, as %s", here, read.resolve())
