import asyncio
import uuid

from playwright.async_api import expect

from tests.browser.console.scenes import fill_queue
from tests.support.clients import until
from tests.support.server import identity

RECORD_ALERTS = """() => {
    window.alerts = { tones: 0, notices: [] };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { alerts.tones++; start.call(this, at); };
    window.Notification = class {
        static requestPermission = async () => "granted";
        constructor(title) { alerts.notices.push(title); alerts.last = this; }
        close() {}
    };
    document.hasFocus = () => false;
}"""


async def listed(console):
    return await console.rows.locator("a").evaluate_all("rows => rows.map(row => row.dataset.session)")


async def test_the_queue_is_ordered_by_priority_and_then_by_wait(console, desk, waiting):
    first, second = await waiting(), await waiting()
    urgent = await desk.customer()
    await urgent.ask("水壶漏电把我电到了，我要找律师起诉你们")
    await expect(console.rows).to_have_count(3)
    assert await listed(console) == [urgent.session_id, first.session_id, second.session_id]
    await expect(console.rows.first).to_contain_text("紧急")
    await expect(console.page).to_have_title("(3) 会话 · Kefu")


async def test_a_message_that_was_left_waits_while_its_customer_asks_the_bot(console, waiting):
    customer = await waiting()
    await customer.call("leave_message", client_id="m", text="请明天回电")
    await customer.call("leave_queue", client_id="q")
    assert (await customer.ask("运费怎么算"))[-1]["kind"] == "answer"
    await expect(console.row(customer.session_id)).to_contain_text("请明天回电")
    await console.page.reload()
    await console.row(customer.session_id).click()
    await console.claim()
    await console.say("好的，明天上午联系您")
    await console.release()
    await expect(console.rows).to_have_count(0)


async def test_a_long_wait_is_marked_overdue_by_the_servers_clock(console, desk):
    [late], [fresh] = fill_queue(desk, 1, waited_s=600), fill_queue(desk, 1)
    await console.page.clock.set_system_time("2040-01-01")
    await console.page.reload()
    await expect(console.row(late)).to_contain_text("10 分钟")
    await expect(console.row(late)).to_contain_text("已超时")
    await expect(console.row(fresh)).not_to_contain_text("已超时")


async def test_of_two_agents_who_claim_together_one_wins_and_the_other_is_told(console, proxy, desk, waiting):
    customer, colleague = await waiting(), await desk.agent(display_name="小周")
    await console.open(customer.session_id)
    proxy.loses = lambda frame: '["conversation"' in frame or '["message"' in frame
    await colleague.about("claim", customer)
    await console.button("接入").click()
    await expect(console.toasts).to_have_text("该会话已被同事接入。")
    await expect(console.holder).to_have_text("小周 接待中")
    await expect(console.composer).to_be_hidden()
    await console.tab("others").click()
    await expect(console.row(customer.session_id)).to_be_visible()


async def test_take_next_passes_over_a_customer_whom_a_colleague_just_took(console, proxy, desk, waiting):
    taken, following, colleague = await waiting(), await waiting(), await desk.agent()
    await expect(console.rows).to_have_count(2)
    proxy.loses = lambda frame: '["conversation"' in frame
    await colleague.about("claim", taken)
    await console.button("接入下一位", console.queues).click()
    await expect(console.row(following.session_id)).to_have_attribute("aria-current", "true")
    await expect(console.composer).to_be_focused()


async def test_an_agent_at_capacity_is_told_why_they_cannot_claim(new_console, waiting):
    console = await new_console(capacity=1)
    first, second = await waiting(), await waiting()
    await console.open(first.session_id)
    await console.claim()
    await console.open(second.session_id)
    await console.button("接入").click()
    await expect(console.toasts).to_contain_text("已达接待上限")


async def test_another_teams_customers_are_listed_apart_and_cannot_be_claimed(new_console, waiting):
    console, customer = await new_console(teams=["experts"]), await waiting()
    await expect(console.tab("others")).to_have_text("同事 1")
    await expect(console.tab("waiting")).to_have_text("排队中")
    await console.open(customer.session_id, "others")
    await expect(console.conversation).to_contain_text("正在等待一线客服接入")


async def test_search_finds_a_chinese_word_in_the_middle_of_a_sentence(console, waiting):
    wanted, _ = await waiting("昨天收到的那个青花瓷盖碗边上有缺口", "在吗"), await waiting("盖子的颜色不对")
    await console.search.fill("青花瓷")
    await expect(console.rows).to_have_count(1)
    assert await listed(console) == [wanted.session_id]
    await console.search.fill("100%_没人说过")
    await expect(console.queues).to_contain_text("没有找到相关会话")


async def test_an_agent_watches_the_bot_steps_in_and_closes(console, desk):
    customer = await desk.customer()
    await customer.ask("运费怎么算")
    await console.tab("bot").click()
    await console.row(customer.session_id).click()
    await customer.ask("用什么快递")
    await console.sees("云雀速运", "bot")
    await console.claim()
    await until(lambda: customer.status == "agent")
    await console.close()
    await console.tab("closed").click()
    await expect(console.row(customer.session_id)).to_be_visible()


async def test_the_details_show_who_the_customer_is_and_their_earlier_conversations(console, desk, waiting):
    token = identity(sub := uuid.uuid4().hex, name="示例会员", tier="vip")
    earlier = await waiting("上次问的是茶盘", identity=token)
    await (await desk.agent()).about("close", earlier)
    customer = await waiting("这次问水壶", identity=token)
    await customer.call("context", url="https://shop.example/kettle", title="水壶", fields={"cart": "2 件"})
    await console.open(customer.session_id)
    for fact in (sub, "VIP", "shop.example", "2 件"):
        await expect(console.details).to_contain_text(fact)
    await console.details.locator(".earlier").click()
    await console.sees("上次问的是茶盘")


async def test_new_work_sounds_and_raises_a_notice_that_opens_it(console, waiting):
    await console.page.evaluate(RECORD_ALERTS)
    await console.account()
    await console.page.get_by_role("switch", name="桌面通知").check()
    await console.page.keyboard.press("Escape")
    customer = await waiting()
    await expect(console.rows).to_have_count(1)
    assert await console.page.evaluate("[alerts.tones > 0, alerts.notices.length]") == [True, 1]
    await console.page.evaluate("alerts.last.onclick()")
    await console.claim()
    await customer.send("在吗")
    await console.sees("在吗")
    notices = await console.page.evaluate("alerts.notices")
    assert [notice.split()[-1] for notice in notices] == ["正在排队", "发来新消息"]


async def test_an_agent_who_is_away_is_shown_so_and_left_in_peace(console, desk, waiting):
    colleague = await desk.agent()
    await console.page.evaluate(RECORD_ALERTS)
    await console.page.keyboard.press("Alt+a")
    await expect(console.rail).to_contain_text("小休")
    assert [one["away"] for one in (await colleague.call("sync"))["staff"] if one["name"] == console.name] == [True]
    await asyncio.gather(waiting(), expect(console.rows).to_have_count(1))
    assert await console.page.evaluate("alerts.tones") == 0


async def test_a_customer_is_served_from_queue_to_close_by_keyboard_alone(console, waiting):
    _, second = await waiting("第一位"), await waiting("第二位")
    keyboard = console.page.keyboard
    await expect(console.rows).to_have_count(2)
    for key, text in (("j", "第一位"), ("j", "第二位"), ("k", "第一位"), ("Alt+j", "第二位")):
        await keyboard.press(key)
        await console.sees(text)
    await keyboard.press("Alt+c")
    await expect(console.composer).to_be_focused()
    await keyboard.type("jk? ok\n")
    await keyboard.press("Alt+x")
    await until(lambda: second.status == "closed")
    assert [message["text"] for message in second.got("message", role="agent")] == ["jk? ok"]
    await expect(console.conversation).to_be_hidden()
    await keyboard.press("?")
    await expect(console.dialog).to_contain_text("键盘快捷键")
