"""The Official Account comes from the settings, on its stand-in; the mailbox is set up on the page, on real servers."""

import pytest
from playwright.async_api import expect

from bot.store import channels
from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.console_page import ConsolePage
from tests.channels.email.mails import mail, new_address
from tests.channels.email.servers import CODE, HOST, Dovecot, ShopMailbox, Submission
from tests.channels.wechat.desk import environment
from tests.channels.wechat.wechat_stand_in import OfficialAccountStandIn
from tests.support.clients import until
from tests.support.server import PASSWORD, Server

ENGLISH_PHONE = PHONE | {"locale": "en-GB", "color_scheme": "dark"}


@pytest.fixture(scope="module")
async def mailbox():
    with Dovecot() as dovecot:
        smtp = Submission(dovecot.server_tls)
        await smtp.start()
        yield ShopMailbox(dovecot, smtp)
        for listener in smtp.listeners:
            listener.close()


@pytest.fixture(scope="module")
async def account():
    async with OfficialAccountStandIn() as service:
        yield service


@pytest.fixture(scope="module")
async def shop(account, mailbox, tmp_path_factory):
    env = environment([account]) | {"SSL_CERT_FILE": str(mailbox.dovecot.ca_file)}
    async with Server(tmp_path_factory.mktemp("channels") / "data", faq=None, env=env) as server:
        account.callback_url = f"{server.url}/callbacks/wechat"
        yield server


@pytest.fixture
def admin(shop, new_page):
    async def sign_in(**options):
        return await ConsolePage(await new_page(**options), shop.url).sign_in(shop.add_staff(role="admin"), PASSWORD)

    return sign_in


async def check_screen(page):
    assert await serious_faults(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


async def test_an_admin_sets_a_mailbox_up_and_reads_its_first_mail(admin, shop, mailbox):
    console = await admin()
    await console.go("channels")
    card, dialog = console.page.locator(".channel").filter(has_text="邮"), console.dialog

    async def save(**values):
        for name, value in values.items():
            await dialog.locator(f"[name={name}]").fill(str(value))
        await console.button("保存并测试").click()

    await console.button("接入", card).click()
    await save(address="138", password="授权码")
    await expect(dialog.get_by_role("alert")).to_contain_text("邮箱地址：请输入邮箱地址")
    await expect(dialog.get_by_role("alert")).to_contain_text("授权码或密码：只能包含半角")
    await save(address=mailbox.address, password="mistaken")
    await expect(dialog.get_by_role("alert")).to_contain_text("请填写“收信服务器")
    await expect(dialog.locator("[name=imap_host]")).to_be_focused()
    await check_screen(console.page)
    await save(**{name: mailbox.values[name] for name in ("imap_host", "imap_port", "smtp_host", "smtp_port")})
    await expect(card.get_by_role("status")).to_contain_text("授权码")

    await console.button("修改", card).click()
    await expect(dialog.locator("[name=imap_host]")).to_have_value(HOST)
    await expect(dialog.locator("[name=password]")).to_have_value("")
    await save(password=CODE)
    await expect(console.toasts.last).to_have_text("连接正常。")
    await expect(card.get_by_role("status")).to_have_count(0)
    await console.button("修改", card).click()
    await dialog.get_by_text("更多设置").click()
    await save(smtp_port=mailbox.values["imap_port"])
    await expect(dialog.get_by_role("alert")).to_contain_text("服务器改了")
    await console.page.keyboard.press("Escape")
    await console.button("丢弃").click()

    with shop.store() as db:
        await until(lambda: db.read_now(channels.every)["email"].state != "{}")
    mailbox.put(
        mail(new_address(), "请转人工\n\n在 2026-01-01 10:00，help@shop.example 写道：\n> 早先的<b>信</b>", "壶盖裂了")
    )
    await console.go("inbox", "waiting")
    await console.rows.filter(has=console.page.locator(".badge", has_text="邮件")).click()
    message = console.messages("customer").first
    await expect(message.locator(".bubble")).to_have_text("主题：壶盖裂了 请转人工 查看原文", use_inner_text=True)
    await message.get_by_text("查看原文").click()
    await expect(message.get_by_text("早先的<b>信</b>")).to_be_visible()

    await console.go("channels")
    await expect(card).to_contain_text("最近一条消息")
    await console.button("移除", card).click()
    await console.submit()
    await expect(card).to_contain_text("未接入")


async def test_a_channel_from_the_settings_shows_its_address_and_last_error_and_no_secret(admin, shop, account):
    await account.check_address("echo", token="mistaken")
    console = await admin(**ENGLISH_PHONE)
    await console.go("channels")
    card = console.page.locator(".channel").filter(has_text="kefu.toml")
    await expect(card.locator("code")).to_have_text(f"{shop.url}/callbacks/wechat")
    await expect(card.get_by_role("status")).to_contain_text("A call from the service was refused")
    await expect(console.button("Edit", card)).to_have_count(0)
    await check_screen(console.page)
    await console.button("View", card).click()
    await expect(console.dialog).to_contain_text(account.account_id)
    await expect(console.dialog).not_to_contain_text(account.secret)


async def test_each_reply_says_live_whether_it_was_delivered_held_or_refused(admin, account):
    console, phone = await admin(**ENGLISH_PHONE), account.phone()
    await phone.ask("转人工")
    await console.rows.filter(has_text="Official Account").click()
    await console.claim()
    await expect(console.conversation.locator(".who")).to_contain_text("Official Account")

    async def mark_of(words):
        await console.say(words)
        return (await console.sees(words)).locator(".delivery")

    await expect(await mark_of("第一句")).to_have_text("Delivered")
    phone.let_window_close()
    held = await mark_of("第二句")
    await expect(held).to_contain_text("Held The time that the service allows")
    await phone.say("还在吗")
    await expect(held).to_have_text("Delivered")
    del account.allowances[phone.id]
    await expect(await mark_of("第三句")).to_contain_text("Not delivered The service does not know this recipient.")
    await check_screen(console.page)
    for badge in await console.conversation.locator(".who .badge").all():
        await expect(badge).to_be_in_viewport(ratio=1)
    await expect(console.conversation.locator(".who h2")).to_be_in_viewport(ratio=1)
