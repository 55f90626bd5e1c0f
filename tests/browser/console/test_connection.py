from playwright.async_api import expect

from tests.browser.console.scenes import asking_for_refund
from tests.browser.console_page import ConsolePage
from tests.support.clients import until
from tests.support.server import PASSWORD

BREAK_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('denied'); } })"


async def screen(console):
    """All that the three panes say, but for the waits, which the clock changes."""
    parts = console.page.locator(".queue-tabs, .row > :not(.row-time), .who, .log, .reviews, .details")
    return await parts.all_inner_texts()


async def test_after_a_long_disconnect_the_console_equals_a_fresh_load(console, new_page, proxy, desk, waiting):
    colleague, taken, closed = await desk.agent(), await waiting("甲"), await waiting("乙")
    decided, watched = await asking_for_refund(desk), await asking_for_refund(desk)
    answer = (await watched.ask("运费怎么算"))[0]
    await console.open(watched.session_id)
    await expect(console.tab("reviews")).to_have_text("待审核 2")
    await expect(console.details.locator(".order")).to_be_visible()

    await proxy.cut()
    await expect(console.outage).to_be_visible()
    await colleague.about("claim", taken)
    await colleague.about("close", closed)
    await colleague.decide(await colleague.review_of(decided), "reject")
    await watched.press_button()
    for number in range(120):
        await watched.send(f"断线期间第{number}条")
    await watched.call("feedback", seq=answer["seq"], helpful=True)
    await waiting("丙")
    await expect(console.details.locator(".order")).to_be_visible()
    proxy.mend()
    await console.sees("断线期间第119条")
    await expect(console.outage).to_be_hidden()

    fresh = await ConsolePage(await new_page(), proxy.url).sign_in(console.name, PASSWORD)
    await fresh.open(watched.session_id)
    await expect(fresh.details.locator(".order")).to_be_visible()
    await expect(fresh.queues.get_by_role("navigation")).to_contain_text("排队中 2我的 待审核 1同事 1")

    async def same():
        return await screen(console) == await screen(fresh)

    await until(same)


async def test_lost_events_are_made_good_within_half_a_minute(console, proxy, served, waiting):
    await console.page.clock.install()
    await console.page.reload()
    await console.sees("在吗")
    proxy.loses = lambda frame: frame.startswith("42/agent,[")
    await served.send("这条的通知丢了")
    await waiting()
    await expect(console.tab("waiting")).to_have_text("排队中")
    await console.page.clock.fast_forward(30_000)
    await console.sees("这条的通知丢了")
    await expect(console.tab("waiting")).to_have_text("排队中 1")


async def test_replies_written_offline_outlive_a_reload_and_arrive_once_in_order(console, proxy, served):
    # The first reaches the server, but its acknowledgement is lost.
    proxy.loses = lambda frame: True
    await console.type("一")
    await served.sees("一", role="agent")
    await proxy.cut()
    await console.type("二")
    await console.type("三")
    await expect(console.log.locator(".unsent")).to_contain_text(["恢复连接后自动发送"] * 3)
    address = console.page.url
    await console.page.goto("about:blank")
    proxy.loses = lambda frame: False
    proxy.mend()
    await console.page.goto(address)
    await expect(console.log.locator(".agent .text")).to_have_text(["一", "二", "三"])
    await served.sees("三", role="agent")
    assert [message["text"] for message in served.messages if message["role"] == "agent"] == ["一", "二", "三"]


async def test_a_wrong_password_is_named_and_the_console_works_where_storage_throws(desk, page, waiting):
    await page.add_init_script(BREAK_STORAGE)
    console, name = ConsolePage(page, desk.url), desk.add_staff()
    await page.goto(console.url)
    await console.try_sign_in(name, "not the password")
    await expect(page.get_by_role("alert")).to_have_text("账号或密码不正确。")
    await console.try_sign_in(name, PASSWORD)
    await expect(console.rail).to_be_visible()
    await console.open((await waiting()).session_id)
    await console.claim()
    await console.say("您好")


async def test_signing_out_ends_every_tab_and_leaves_no_draft_or_token_behind(console, proxy, served):
    await console.composer.fill("没发出去的草稿")
    tab = await console.page.context.new_page()
    await tab.goto(console.url)
    await expect(tab.locator(".rail")).to_be_visible()
    await console.sign_out()
    await expect(tab.get_by_role("button", name="登录")).to_be_visible()
    assert await console.page.evaluate("Object.keys(localStorage)") == []
    await until(lambda: "api/v1/logout" in proxy.paths)


async def test_a_change_of_teams_reconnects_and_a_disabled_account_is_signed_out(console, desk, waiting):
    admin = await desk.agent(role="admin")
    [path] = [f"/staff/{one['id']}" for one in (await admin.call("sync"))["staff"] if one["name"] == console.name]
    await admin.http("PATCH", path, json={"teams": ["experts"]})
    await waiting()
    await expect(console.tab("others")).to_have_text("同事 1")
    await expect(console.outage).to_be_hidden()
    await admin.http("PATCH", path, json={"disabled": True})
    await expect(console.page.get_by_text("登录已失效")).to_be_visible()


async def test_an_address_that_leads_nowhere_says_so(console):
    await console.go("inbox", "mine", "no-such-conversation")
    await expect(console.conversation.get_by_role("alert")).to_contain_text("不存在")
    for page in ("staff", "%E0%A4%A"):
        await console.go(page)
        await expect(console.page.get_by_role("main")).to_contain_text("页面不存在")
