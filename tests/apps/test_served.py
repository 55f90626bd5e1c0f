"""A shop whose flow asks an app, on a real server."""

import json

from tests.apps.stand_ins import KEY, dify_end, dify_error, dify_piece
from tests.support.clients import until
from tests.support.server import identity
from tests.support.studio import Lead

FLOW = """
extends: shop
start: tea
nodes:
  tea:
    type: app
    app: tea
    inputs: {tier: "{tier}"}
    next: {answered: end, blocked: withheld, failed: down}
  withheld: {type: reply, say: 这个要问同事。, next: end}
  down: {type: reply, say: 暂时答不了。, next: end}
"""


async def test_a_shop_answers_through_its_app(start_server, dify, tmp_path):
    (tmp_path / "flow.yaml").write_text(FLOW, encoding="utf-8")
    app = f'provider = "dify"\nbase_url = "{dify.url}/v1"\napi_key = "replaced"\ntimeout_s = 30'
    env = {"KEFU_APPS__TEA__API_KEY": KEY, "KEFU_TIMING__LEASE_S": "2"}
    server = await start_server(settings=f'[flow]\nuse = "../flow.yaml"\n[apps.tea]\n{app}', env=env)
    lead, customer = await Lead.at(server), await server.customer()

    async def replies(text):
        return [reply["text"] for reply in await customer.ask(text)]

    async def last_trace():
        trace = (await lead.items(f"/conversations/{customer.session_id}/traces"))[-1]
        return trace, next(step["read"] for step in trace["steps"] if step["type"] == "app")

    dify.may_answer.clear()
    await customer.send("龙井茶用多少度的水泡")
    await until(lambda: dify.asks)
    await customer.send("普洱茶可以存放几年")
    dify.may_answer.set()
    await customer.sees(dify.says)
    assert [ask["text"] for ask in dify.asks] == ["龙井茶用多少度的水泡", "普洱茶可以存放几年"]
    trace, read = await last_trace()
    assert (read["reused"], trace["tokens"], dify.asks[0]["inputs"]) == (True, 2 * 633, {"tier": "standard"})

    dify.may_answer.clear()
    dify.says = "## 白茶\n要**避光**保存。"
    await customer.send("白茶平时应该怎么保存")
    with server.store() as db:
        begun = "select count(*) from app_asks where chat is not null and answer is null"
        await until(lambda: db.read_now(lambda conn: conn.exec_driver_sql(begun).scalar()))
    server.kill()
    dify.may_answer.set()
    await customer.close()
    await server.start()
    await customer.connect(identity=identity("tea-drinker"))
    await customer.sees("**白茶**\n要**避光**保存。")
    assert len(dify.asks) == 3

    policy = "茶具破损可以免费补发。"
    dify.script = [[dify_piece(policy), dify_end()], [dify_piece(policy), dify_end(policy)]]
    assert await replies("紫砂壶是什么泥料做的") == ["这个要问同事。"]
    trace, _ = await last_trace()
    assert (trace["blocked_drafts"], trace["blocks"][0]["guard"]) == ([policy], "promise")
    assert await replies("盖碗是什么材质做的") == [policy]
    dify.script = [dify_error(400, "provider_quota_exceeded")]
    assert await replies("红茶和绿茶有什么区别") == ["暂时答不了。"]
    trace, read = await last_trace()
    assert (trace["flags"], "quota" in read["failure_detail"]) == (["app_failed"], True)
    [(user, _)] = {(ask["user"], ask["conversation"]) for ask in dify.asks}

    dify.asks.clear()
    move = await lead.playground()
    for text in ("乌龙茶是哪里产的", "岩茶是什么味道"):
        assert "避光" in (await move(text))["replies"][0]["text"]
    [(trial_user, _)] = {(ask["user"], ask["conversation"]) for ask in dify.asks}
    assert trial_user != user

    await lead.post("/cases", name="茶", playground_id=move.id)
    for played in ("conversations", "cases"):
        [result] = (await lead.post("/replays", of=played))["items"]
        assert not (result["changed"] or result["failed"])
    assert len(dify.asks) == 2

    export = json.dumps(await lead.get(f"/conversations/{customer.session_id}/export", private="true"))
    assert user in export and KEY not in export + server.log.read_text()
