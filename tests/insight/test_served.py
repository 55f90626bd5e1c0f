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


async def test_a_vote_and_a_close_reach_the_reports_by_themselves(server, lead):
    customer = await server.customer()
    (answer,) = await customer.ask("运费怎么算")

    async def is_listed(figure):
        listed = await lead.http("GET", "/reports/conversations", params={"figure": figure, "limit": 200})
        return customer.session_id in {visit["session_id"] for visit in listed["items"]}

    await until(lambda: is_listed("outcome:left"))
    await customer.call("feedback", seq=answer["seq"], helpful=True)
    await until(lambda: is_listed("outcome:confirmed"))
    await lead.about("claim", customer)
    await lead.say(customer, "爱买不买")
    await lead.about("close", customer)

    async def findings():
        return (await lead.http("GET", "/quality/findings", params={"author": lead.id}))["items"]

    (finding,) = await until(findings)
    assert (finding["kind"], finding["session_id"]) == ("forbidden_word", customer.session_id)
    assert (await lead.http("GET", "/reports/overview.xlsx")).startswith(b"PK")
