"""Who sees which conversation, and what the page can tell the widget."""

import time
import uuid

import pytest
from playwright.async_api import expect

from tests.browser.shop_site import example
from tests.browser.widget_page import WidgetPage
from tests.support.clients import refusal, until
from tests.support.server import IDENTITY_SECRET, identity

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
Object.defineProperty(document, "cookie", { get: () => "", set() {} });"""
FULL_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); };"


def somebody(**claims):
    return identity(uuid.uuid4().hex, **claims)


async def identify(chat, jwt):
    await chat.page.evaluate("jwt => Kefu.identify(jwt)", jwt)
    return await chat.open()


async def detail(site):
    return await (await site.server.agent()).about("open", site.customer)


async def test_the_guides_identity_example_names_the_customer_and_follows_them_to_another_device(site, monkeypatch):
    monkeypatch.setenv("KEFU_IDENTITY_SECRET", IDENTITY_SECRET)
    guide = {}
    exec(example("python", "kefu_identity"), guide)
    laptop = await identify(await site.visit(), guide["kefu_identity"](40217, "王小明"))
    await laptop.say("你好")
    seen = await detail(site)
    assert seen["customer_id"] == "40217"
    assert (seen["conversation"]["customer_name"], seen["conversation"]["tier"]) == ("王小明", "vip")
    phone = await identify(await site.visit(), guide["kefu_identity"](40217, "王小明"))
    await expect(phone.texts("customer")).to_have_text(["你好"])


async def test_after_a_logs_out_and_b_logs_in_b_sees_nothing_of_as_in_any_tab(site):
    a = somebody()
    chat = await identify(await site.visit(), a)
    await chat.page.evaluate("Kefu.setContext({orderId: 'secret-order'})")
    await chat.say("secret question")
    await chat.composer.fill("secret draft")
    token = site.customer.token
    other = await identify(await site.visit(await chat.page.context.new_page()), a)
    await other.sees("secret question")

    await chat.page.evaluate("Kefu.logout()")
    await expect(other.messages()).to_have_count(0)
    await identify(chat, somebody())
    await chat.say("你好")
    for tab in (chat, other):
        await expect(tab.root.locator(".root")).not_to_contain_text("secret")
        await expect(tab.composer).to_have_value("")
    assert "order_id" not in site.sent("context")[-1]

    async def forgotten():
        kept = await chat.page.evaluate("JSON.stringify(localStorage)")
        return "secret" not in kept and token not in kept

    await until(forgotten)
    assert await refusal(site.server.customer(token=token)) == "bad_token"


async def test_a_logout_just_before_leaving_the_page_still_revokes_the_token(site):
    chat = await identify(await site.visit(), somebody())
    await chat.say("你好")
    token = site.customer.token
    await site.proxy.cut()
    await chat.page.evaluate("Kefu.logout()")
    await chat.page.goto("about:blank")
    site.proxy.mend()
    await site.visit(chat.page)
    await until(lambda: chat.page.evaluate("token => !JSON.stringify(localStorage).includes(token)", token))
    assert await refusal(site.server.customer(token=token)) == "bad_token"


async def test_without_a_logout_the_next_guest_and_the_next_user_still_see_nothing(site):
    a = somebody()
    chat = await identify(await site.visit(), a)
    await chat.say("甲的问题")
    await identify(chat, somebody())
    await chat.say("乙的问题")
    await expect(chat.texts("customer")).to_have_text(["乙的问题"])
    await chat.page.reload()
    await chat.online()
    assert site.customer.seq == 0
    await identify(chat, a)
    await expect(chat.texts("customer")).to_have_text(["甲的问题"])


async def test_a_guest_who_signs_in_keeps_the_conversation_and_it_is_a_guests_no_more(site):
    chat = await site.chat()
    await chat.say("登录前问的")
    await identify(chat, somebody(name="小陈"))
    await expect(chat.texts("customer")).to_have_text(["登录前问的"])
    assert (await detail(site))["conversation"]["customer_name"] == "小陈"
    await chat.page.reload()
    await chat.online()
    assert site.customer.seq == 0


async def test_a_refused_identity_is_reported_and_leaves_a_guest_who_can_chat(site):
    chat = await site.visit()
    await chat.page.evaluate(
        "window.errors = []; Kefu.on('error', error => errors.push(error.code)); Kefu.identify('x')"
    )
    await identify(chat, somebody(secret="another secret, as long as the right one"))
    await chat.say("你好")
    assert await chat.page.evaluate("errors") == ["bad_identity"] * 2
    assert "customer_id" not in await detail(site)


async def test_a_known_user_carries_on_when_their_identity_has_expired(site):
    user = uuid.uuid4().hex
    chat = await identify(await site.visit(), identity(user))
    await chat.say("早上问的")
    await chat.page.reload()
    await identify(chat, identity(user, exp=time.time() - 60))
    await expect(chat.texts("customer")).to_have_text(["早上问的"])


async def test_a_token_that_the_server_no_longer_knows_gives_a_fresh_start(site):
    chat = await site.chat()
    await chat.say("旧的")
    await (await site.server.customer(token=site.customer.token)).io.emit("logout", {}, namespace="/chat")
    await site.proxy.cut()
    site.proxy.mend()
    await expect(chat.messages()).to_have_count(0)
    await chat.say("新的")
    assert await site.stored() == ["新的"]


@pytest.mark.parametrize("trouble", [NO_STORAGE, FULL_STORAGE], ids=["refused", "full"])
async def test_it_works_and_reconnects_when_storage_throws_and_cookies_are_off(site, page, trouble):
    await page.add_init_script(trouble)
    chat = await site.chat(page)
    await chat.say("你好")
    await site.proxy.cut()
    site.proxy.mend()
    await chat.say("在吗")
    await expect(chat.texts("customer")).to_have_text(["你好", "在吗"])
    assert await site.stored() == ["你好", "在吗"]


async def test_an_identity_in_a_link_signs_in_but_never_takes_a_guests_conversation(site, page):
    await page.goto(f"{site.proxy.url}/chat")
    chat = await WidgetPage(page).open()
    await chat.say("游客的话")
    await page.goto(f"{site.proxy.url}/chat?orderId=007#identity={somebody(name='小周')}")
    await chat.say("你好")
    assert "identity" not in page.url
    assert await site.stored() == ["你好"]
    seen = await detail(site)
    assert (seen["conversation"]["customer_name"], seen["context"]["order_id"]) == ("小周", "007")


async def test_the_pages_context_reaches_the_agent_with_ids_unchanged(site):
    chat = await site.visit()
    context = (
        "{orderId: '0012345678901234567', items: 3, rounded: 1234567890123456789, long: '😀'.repeat(600), no: null}"
    )
    await chat.page.evaluate(f"Kefu.setContext({context}); Kefu.open()")
    await chat.say("你好")
    assert (await detail(site))["context"] == {
        "url": chat.page.url,
        "title": "小店",
        "order_id": "0012345678901234567",
        "fields": {"items": "3", "long": "😀" * 500},
    }


async def test_the_guides_page_script_runs_beside_an_async_tag(site, page):
    await page.add_init_script(example("js", "kefu:ready"))
    await site.chat(page, attributes="async")
    assert (await until(lambda: site.sent("context")))[0]["fields"] == {"plan": "gold"}


async def test_listeners_hear_each_event_until_they_stop(site):
    chat = await site.visit()
    await chat.page.evaluate("""window.heard = [];
        window.stops = ["open", "close", "message", "status", "unread"].map((name) =>
          Kefu.on(name, (data) => heard.push([name, data?.text ?? data?.status ?? data?.count ?? null])));
        Kefu.open()""")
    await chat.online()
    agent = await site.agent_joins()
    await chat.sees(role="system")
    await chat.page.evaluate("Kefu.close()")
    await agent.say(site.customer, "您好")
    await expect(chat.badge).to_have_text("1")
    await chat.page.evaluate("stops.forEach((stop) => stop()); Kefu.open()")
    heard = await chat.page.evaluate("heard")
    assert heard[0] == ["open", None]
    assert ["status", "agent"] in heard
    assert heard[-3:] == [["close", None], ["message", "您好"], ["unread", 1]]


async def test_destroy_leaves_nothing_and_a_new_tag_brings_one_widget_back(site):
    chat = await site.chat()
    await chat.say("你好")
    await chat.page.evaluate("Kefu.destroy(); Kefu.open()")
    await expect(chat.root).to_have_count(0)
    await until(lambda: not site.proxy.sockets)
    for _ in range(2):
        await chat.page.add_script_tag(url=f"{site.proxy.url}/widget.js")
    await expect(chat.root).to_have_count(1)
    await expect(chat.texts("customer")).to_have_text(["你好"])
