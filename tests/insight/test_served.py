"""The analyst and the routes, in a real server."""

import pytest

from tests.support.clients import until


@pytest.fixture
async def lead(server):
    return await server.agent(role="admin")


async def test_a_miss_becomes_a_gap_by_itself(server, lead):
    customer = await server.customer()
    await customer.ask("火星上的骆驼用什么牌子的滑雪板")

    async def gaps():
        listed = await lead.http("GET", "/gaps?limit=200")
        return [gap for gap in listed["items"] if "骆驼" in gap["phrasings"][0]["text"]]

    (gap,) = await until(gaps)
    assert gap["phrasings"][0]["session_id"] == customer.session_id
