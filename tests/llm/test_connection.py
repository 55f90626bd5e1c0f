"""`model.test` is a name that exists nowhere. The proxies here answer for it themselves."""

import asyncio
import contextlib
import os

import httpx2
import pytest

from bot.knowledge.embedder import open_embedder
from bot.llm.client import ChatModel
from bot.llm.connection import drop_foreign_headers
from bot.llm.proxies import proxy_for
from bot.refusal import Refusal
from bot.settings.knowledge import KnowledgeSettings
from bot.settings.llm import LlmSettings
from tests.llm.endpoint import Endpoint, says

FAR = "http://model.test/v1"
ANSWER = says({"ok": True}) | {"data": [{"index": 0, "embedding": [1, 0]}]}


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


async def chat_and_embed(base_url, **more):
    model = ChatModel(LlmSettings(base_url=base_url, model="m", api_key="ours", **more))
    try:
        await model.check()
    finally:
        await model.close()
    settings = KnowledgeSettings(embedding_base_url=base_url, embedding_model="m", embedding_api_key="ours")
    await asyncio.to_thread(open_embedder(settings).embed, ["你好"])


@contextlib.asynccontextmanager
async def socks_proxy(port):
    """Joins every caller to that port on loopback, and notes which host they asked for."""
    asked, links = [], []

    async def carry(source, target):
        while data := await source.read(65536):
            target.write(data)

    async def serve(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        asked.append((await reader.readexactly((await reader.readexactly(5))[4] + 2))[:-2].decode())
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        from_far, to_far = await asyncio.open_connection("127.0.0.1", port)
        links.extend((writer, to_far))
        await asyncio.gather(carry(reader, to_far), carry(from_far, writer))

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        yield server.sockets[0].getsockname()[1], asked
        for link in links:
            link.close()


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
async def test_a_socks_proxy_is_used(monkeypatch, scheme):
    async with Endpoint(ANSWER) as provider, socks_proxy(provider.server.port) as (port, asked):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}")
        await chat_and_embed(FAR)
    assert asked == ["model.test"] * 2


async def test_a_local_model_is_called_directly_and_another_through_the_proxy(monkeypatch):
    async with Endpoint(ANSWER) as proxy, Endpoint(ANSWER) as local:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        await chat_and_embed(f"{local.url}/v1")
        await chat_and_embed(FAR)
    assert (len(local.calls), [call.headers["Host"] for call in proxy.calls]) == (2, ["model.test"] * 2)


@pytest.mark.parametrize("host", ["localhost", "[::1]", "192.168.1.5", "ollama", "gpu.internal", "a.exempt.test"])
def test_a_neighbour_or_an_exempt_host_gets_no_proxy(monkeypatch, host):
    monkeypatch.setenv("ALL_PROXY", "127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", "exempt.test")
    assert proxy_for(FAR) and proxy_for(f"http://{host}:11434/v1") is None


@pytest.mark.parametrize("proxy", ["socks4://me:hunter2@127.0.0.1:1", "http://me:hunter2@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(Refusal, match="ALL_PROXY") as refused:
        proxy_for(FAR)
    assert "hunter2" not in refused.value.message


async def test_another_provider_gets_none_of_openais_variables(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: Bearer private\nX-Shop: private")
    async with Endpoint(ANSWER) as provider:
        await chat_and_embed(f"{provider.url}/v1", headers={"X-Shop": "tea"})
    assert [call.headers["Authorization"] for call in provider.calls] == ["Bearer ours"] * 2
    assert "private" not in str(provider.calls)
    assert httpx2.Headers(provider.calls[0].headers)["X-Shop"] == "tea"


def test_openai_itself_still_gets_them():
    unsent = httpx2.Request("POST", "https://api.openai.com/v1/embeddings", headers={"OpenAI-Organization": "org"})
    drop_foreign_headers(unsent, {})
    assert unsent.headers["OpenAI-Organization"] == "org"
