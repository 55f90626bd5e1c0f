"""Trying each thing that Kefu depends on, and saying how to mend it."""

import asyncio
import contextlib
import shutil
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection

from bot.apps.client import AppClient
from bot.channels import setup
from bot.channels.adapter import ChannelError
from bot.channels.calls import called
from bot.flows import files, sides, versions
from bot.knowledge.embedder import open_embedder
from bot.llm.client import open_model
from bot.refusal import Refusal
from bot.settings import Settings
from bot.shop.check import check_shop
from bot.shop.connect import connect
from bot.store import channels, staff
from bot.store.connect import connect_database, has_store
from bot.store.migrate import known_revisions, usable_revision
from bot.wire.staff import StaffRole
from graph.engine.definition import Flow
from graph.flow.faults import FlowInvalid
from graph.flow.load import load_flow, restore_flow
from graph.model.port import ModelFailed
from graph.nodes.app import AskApp
from kb.embedding import EmbeddingUnavailable

LEAST_FREE_BYTES = 200_000_000
LEAST_SECRET_BYTES = 32
REDIS_TIMEOUT_S = 3


class Diagnosis(NamedTuple):
    subject: str
    said: str
    # Set when the check failed.
    mend: str | None = None


def examine(settings: Settings) -> Iterator[Diagnosis]:
    checks: list[tuple[str, Callable[[Settings], str], str]] = [
        ("settings", _settings, f"set KEFU_IDENTITY_SECRET to at least {LEAST_SECRET_BYTES} random characters"),
        ("disk", _disk, "free some space; while the disk is full, messages are refused"),
        ("database", _database, "check KEFU_DATABASE_URL and that the server runs, or restore a backup"),
        ("redis", _redis, "start Redis, or correct or unset KEFU_REDIS_URL"),
        ("embeddings", _embeddings, "set HF_ENDPOINT to a mirror, or KEFU_KNOWLEDGE__EMBEDDING_MODEL to a folder"),
        ("flow", _flow, "edit the flow's file; `kefu flow check` names each line"),
        ("provider", _provider, "check KEFU_LLM__BASE_URL, KEFU_LLM__API_KEY and KEFU_LLM__MODEL"),
        ("shop", _shop, "run `kefu shop check --customer ID --order NUMBER` for the details"),
    ]
    for subject, check, mend in checks:
        try:
            yield Diagnosis(subject, check(settings))
        except Refusal as refusal:
            yield Diagnosis(subject, refusal.message, mend)
    yield from _apps(settings)
    yield from _channels(settings)


def _settings(settings: Settings) -> str:
    if settings.identity_secret and len(settings.identity_secret.get_secret_value().encode()) < LEAST_SECRET_BYTES:
        raise Refusal("bad_settings", "identity_secret is short enough to be guessed")
    sites = ", ".join((*settings.allowed_origins, "the sites added in the console"))
    return f"valid; the widget may connect from {sites}"


def _disk(settings: Settings) -> str:
    free = shutil.disk_usage(settings.data).free
    said = f"{free // 1_000_000:,} MB free in {settings.data}"
    if free < LEAST_FREE_BYTES:
        raise Refusal("storage_failed", said)
    return said


def _database(settings: Settings) -> str:
    if not has_store(settings):
        return "SQLite; the first start makes it"
    with connect_database(settings) as db:
        if usable_revision(db) != known_revisions()[-1]:
            return f"{db.address}; the next start migrates it"
        admins = [one for one in db.read_now(staff.where, 0) if one.role is StaffRole.ADMIN and not one.disabled]
        return db.address + ("" if admins else "; no admin yet: kefu staff add NAME --role admin")


def _redis(settings: Settings) -> str:
    from redis import Redis, RedisError

    if settings.redis_url is None:
        return "not set, which is right for one worker"
    url = settings.redis_url.get_secret_value()
    try:
        with Redis.from_url(url, socket_timeout=REDIS_TIMEOUT_S, socket_connect_timeout=REDIS_TIMEOUT_S) as redis:
            redis.ping()
    except RedisError as error:
        raise Refusal("redis_unavailable", str(error)) from error
    return "answers"


def _embeddings(settings: Settings) -> str:
    name = settings.knowledge.embedding_model
    if not name:
        return "turned off, so questions are matched by keywords"
    try:
        embedder = open_embedder(settings.knowledge)
        if embedder is None:
            raise EmbeddingUnavailable("it could not be loaded")
        return f"{name}, {embedder.embed(['你好']).shape[1]} dimensions"
    except EmbeddingUnavailable as error:
        raise Refusal("embedding_unavailable", f"{name}: {error}") from error


def _flow(settings: Settings) -> str:
    name, (tools, _) = files.flow_in_use(settings), connect(settings.tools, settings.shop)
    types = files.node_types(settings)
    flow = files.checked(name, files.source_of(name), types, tools.specs)
    others = [f"{side.name}, version {its.version}" for side, its in files.side_flows(settings, types, tools.specs)]
    return "; ".join([f"{name}, version {flow.version}", *others])


def _provider(settings: Settings) -> str:
    async def ask() -> str:
        model = open_model(settings.llm)
        if model is None:
            return "not set, so replies come from the FAQ and the flow alone"
        try:
            await model.warm()
            await model.check()
        finally:
            await model.close()
        return f"{settings.llm.model} answers"

    return asyncio.run(ask())


def _shop(settings: Settings) -> str:
    if not settings.shop.enabled:
        return "not set, so each request ends as a ticket for review"
    findings = asyncio.run(check_shop(settings.shop, None, None, None))
    if faults := [f"{finding.subject}: {finding.detail}" for finding in findings if finding.verdict == "fault"]:
        raise Refusal("shop_faulty", faults[0])
    return "answers"


def _apps(settings: Settings) -> Iterator[Diagnosis]:
    async def check(client: AppClient) -> str:
        try:
            return await client.check([node.inputs for node in asking if node.app.lower() == client.name.lower()])
        finally:
            await client.close()

    asking = [node for flow in _flows_in_use(settings) for node in flow.nodes.values() if isinstance(node, AskApp)]
    for name in sorted({node.app.lower() for node in asking} - {name.lower() for name in settings.apps}):
        yield Diagnosis(f"app {name}", "a flow asks it, and it is not set", f"add [apps.{name}] to kefu.toml")
    for name, app in settings.apps.items():
        try:
            yield Diagnosis(f"app {name}", asyncio.run(check(AppClient(name, app, settings.llm, None))))
        except (ModelFailed, Refusal) as error:
            said = error.detail if isinstance(error, ModelFailed) else error.message
            yield Diagnosis(f"app {name}", said, f"check [apps.{name}]; a new token goes in its api_key, then restart")


def _flows_in_use(settings: Settings) -> list[Flow]:
    """Those in the settings, and those that are live, which may have been published in the console."""
    flows = []
    # The flows and the database have had their own lines.
    with contextlib.suppress(Refusal, FlowInvalid):
        types, (tools, _) = files.node_types(settings), connect(settings.tools, settings.shop)
        flows.append(load_flow(files.source_of(files.flow_in_use(settings)), types))
        flows += [flow for _, flow in files.side_flows(settings, types, tools.specs)]
        if has_store(settings):
            with connect_database(settings) as db:
                documents = db.read_now(_live_documents) if usable_revision(db) == known_revisions()[-1] else []
            flows += [restore_flow(document, types) for document in documents]
    return flows


def _live_documents(conn: Connection) -> list[dict[str, Any]]:
    live = [versions.live_version(conn), *(release.version for release in sides.live(conn))]
    return [versions.document_of(conn, version) or {} for version in live if version]


def _channels(settings: Settings) -> Iterator[Diagnosis]:
    rows = {}
    # The database has had its own line.
    with contextlib.suppress(Refusal):
        if has_store(settings):
            with connect_database(settings) as db:
                rows = db.read_now(channels.every) if usable_revision(db) == known_revisions()[-1] else {}
    for name in dict.fromkeys([*settings.channels, *rows]):
        if values := setup.values_of(name, settings, rows.get(name)):
            mend = (
                f"check KEFU_CHANNELS__{name.upper()}__..."
                if name in settings.channels
                else "see Channels in the console"
            )
            try:
                asyncio.run(_try_channel(name, values))
                yield Diagnosis(name, "answers")
            except Refusal as refusal:
                yield Diagnosis(name, refusal.message, mend)
            except ChannelError as error:
                advice = (setup.wording(error.advice or "") or {}).get("en", mend)
                yield Diagnosis(name, error.detail or error.reason.replace("_", " "), advice.rstrip("."))


async def _try_channel(name: str, values: Mapping[str, object]) -> None:
    adapter = setup.adapter_type(name)(setup.checked(name, values))
    try:
        await called(name, adapter.check())
    finally:
        await adapter.close()
