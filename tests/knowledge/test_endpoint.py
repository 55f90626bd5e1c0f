import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.knowledge.embedder import open_embedder
from bot.knowledge.live import LiveKnowledge
from bot.settings import Settings
from bot.settings.knowledge import KnowledgeSettings
from bot.store.connect import open_database
from kb.embedding import EmbeddingUnavailable
from kb.match import Decision
from tests.kb.making import SHOP, model
from tests.llm.endpoint import Endpoint
from tests.support.knowledge import save_entry


class Provider:
    """Takes ten texts at most, and returns vectors out of order and not of unit length."""

    def __init__(self):
        self.failure, self.keys = None, set()

    async def embeddings(self, request):
        texts = (await request.json())["input"]
        self.keys.add(request.headers["Authorization"])
        if self.failure:
            return self.failure()
        if len(texts) > 10 or not all(texts):
            return web.json_response({"error": {"message": "batch size is invalid"}}, status=400)
        rows = [{"index": at, "embedding": (3 * row).tolist()} for at, row in enumerate(model().embed(texts))]
        return web.json_response({"data": rows[::-1]})


@pytest.fixture
async def provider():
    app, provider = web.Application(), Provider()
    app.router.add_post("/v1/embeddings", provider.embeddings)
    async with TestServer(app) as server:
        provider.settings = KnowledgeSettings(embedding_base_url=str(server.make_url("/v1")), embedding_model="m")
        yield provider


async def test_requests_respect_a_batch_cap_of_ten(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant for somebody else")
    texts = ["", *(text for entry in SHOP for text in entry.phrasings)]
    vectors = await asyncio.to_thread(open_embedder(provider.settings).embed, texts)
    assert (vectors * model().embed(texts)).sum(axis=1)[1:] == pytest.approx(1, abs=0.01)
    assert provider.keys == {"Bearer none"}


@pytest.mark.parametrize(
    "failure",
    [
        lambda: web.json_response({"error": {"message": "wrong key"}}, status=401),
        lambda: web.Response(text="<html>gateway</html>"),
        lambda: web.json_response({"data": []}),
        lambda: web.json_response({"data": [{"index": 0, "embedding": None}]}),
    ],
)
async def test_a_failing_endpoint_is_one_clear_error(provider, failure):
    provider.failure = failure
    with pytest.raises(EmbeddingUnavailable, match="the embedding endpoint failed"):
        await asyncio.to_thread(open_embedder(provider.settings).embed, ["你好"])


def refusing(status, refuses):
    """Otherwise a text's vector tells its length."""

    async def answer(request):
        texts = (await request.json())["input"]
        rows = [{"index": at, "embedding": [len(text), 1]} for at, text in enumerate(texts)]
        return status if refuses(texts) else {"data": rows}

    return Endpoint(answer)


def embedder_at(endpoint):
    return open_embedder(KnowledgeSettings(embedding_base_url=endpoint.url, embedding_model="m"))


async def test_what_is_too_large_is_sent_again_in_parts():
    async with refusing(413, lambda texts: len("".join(texts)) > 150) as endpoint:
        vectors = await asyncio.to_thread(embedder_at(endpoint).embed, ["甲" * 100, "乙" * 90, "丙" * 440, "丁"])
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx([100, 90, 110, 1])


@pytest.mark.parametrize("status", [400, 413, 422])
@pytest.mark.parametrize("refuses_all", [False, True])
async def test_a_refused_text_pauses_embedding_only_if_every_text_is_refused(status, refuses_all):
    async with refusing(status, lambda texts: refuses_all or "禁" in texts) as endpoint:
        embedder = embedder_at(endpoint)
        outcomes = [
            (await asyncio.gather(asyncio.to_thread(embedder.embed, [text]), return_exceptions=True))[0]
            for text in ("禁", "你好")
        ]
    assert [isinstance(outcome, EmbeddingUnavailable) for outcome in outcomes] == [True, refuses_all]
    assert (["你好"] in [call.body["input"] for call in endpoint.calls]) is not refuses_all


async def test_questions_are_matched_by_keywords_while_the_endpoint_is_down(provider, tmp_path):
    # A question that its wording settles would not need the endpoint.
    vague = "骑着感觉软软的是不是气不够"
    with open_database(settings := Settings(data=tmp_path)) as db:
        for entry in SHOP:
            await db.write(save_entry, entry, "editor")
        live = LiveKnowledge(db, settings, open_embedder(provider.settings))
        assert (await asyncio.to_thread(live.match, "推荐一部电影")).decision is Decision.NONE
        assert live.cached("推荐一部电影")
        provider.failure = lambda: web.Response(status=503)
        match = await asyncio.to_thread(live.match, vague)
    assert match.candidates[0].entry.question == "轮胎气压打多少"
    assert live.cached(vague) is None


@pytest.mark.parametrize("silent", [False, True])
async def test_a_model_that_cannot_be_fetched_leaves_keywords_and_says_what_to_do(
    tmp_path, monkeypatch, caplog, silent
):
    async def reply(request):
        if silent:
            await asyncio.Event().wait()
        raise web.HTTPNotFound

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", reply)
    async with TestServer(app) as hub:
        monkeypatch.setenv("HF_ENDPOINT", str(hub.make_url("")))
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("KEFU_CACHE_DIR", str(tmp_path / "cache"))
        assert await asyncio.to_thread(open_embedder, KnowledgeSettings(embedding_model="shop/model")) is None
    assert "shop/model is not available" in caplog.text
    assert "KEFU_KNOWLEDGE__EMBEDDING_MODEL" in caplog.text
