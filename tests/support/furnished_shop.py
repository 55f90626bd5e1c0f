"""A shop with something of each kind that staff can store, and finding it all again in a later version."""

import json
import time

from bot.store import archive
from tests.support.server import PASSWORD, identity
from tests.support.studio import Lead


async def furnish(server):
    """Returns an admin's name and, by API address, the texts that its answer must hold."""
    name = server.add_staff(role="admin")
    server.clients.append(lead := Lead(server.url))
    await (await lead.log_in(name, PASSWORD)).connect()
    holds = await _bot(lead) | await _desk(lead) | await _customer(server, lead)
    await find_again(server, furnished := {"admin": name, "holds": holds})
    return furnished


async def find_again(server, furnished):
    lead = await Lead(server.url).log_in(furnished["admin"], PASSWORD)
    server.clients.append(lead)
    for address, texts in furnished["holds"].items():
        answer = json.dumps(await lead.http("GET", address), ensure_ascii=False)
        assert [text for text in texts if text not in answer] == [], address


async def _bot(lead):
    await lead.http("POST", "/catalogue/import?name=goods.csv", data="名称,价格,材质\n折叠梯,260,铝合金\n".encode())
    await lead.post("/side-flows", name="help", where=["shop.example.com/help/*"], shipped="helpdesk")
    await lead.post("/entries", question="门店几点关门", answer="晚上九点。", where=["wechat"], topics=[])
    await lead.publish()
    await lead.post("/entries", question="能寄到海岛吗", answer="这一条还在草稿里。")
    await lead.put("/canvas/places", flow="main/shop", places={"dispatch": [1234, 567]})
    await lead.post("/sites", address="shop.example.com")
    return {
        "/products": ["折叠梯", "260"],
        "/side-flows": ["shop.example.com/help/*"],
        "/flows/draft?flow=help": ["helpdesk"],
        "/entries": ["晚上九点。", "wechat", "这一条还在草稿里。"],
        "/canvas/places?flow=main/shop": ["1234"],
        "/sites": ["https://shop.example.com"],
    }


async def _desk(lead):
    await lead.http("PATCH", "/desk", json={"wrap_up_reasons": ["咨询价格"]})
    ticket = await lead.post("/tickets", title="回访梯子的买家", description="问问脚垫", tags=["回访"])
    address = f"/tickets/{ticket['ticket_id']}"
    await lead.post(f"{address}/comments", text="周五再打")
    return {"/desk": ["咨询价格"], address: ["回访梯子的买家", "问问脚垫"], f"{address}/timeline": ["周五再打"]}


async def _customer(server, lead):
    customer = await server.customer(identity=identity("regular"))
    await customer.ask("运费怎么算")
    await lead.http("PATCH", "/customers/regular", json={"tags": ["老客"]})
    await lead.post("/customers/regular/notes", text="喜欢顺丰")
    await lead.post(f"/conversations/{customer.session_id}/close")
    await customer.close()
    with server.store() as store:
        store.write_now(archive.put_away, [customer.session_id], time.time())
    return {
        "/customers/regular": ["老客", "喜欢顺丰"],
        f"/conversations/{customer.session_id}/messages": ["运费怎么算", "满99元包邮。"],
    }
