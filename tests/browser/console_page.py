"""The staff console, in Chinese or English, driven by the roles and names that a screen reader sees."""

import re

from playwright.async_api import expect

from tests.browser.widget_page import either

VERDICTS = {
    "approve": either("通过", "Approve"),
    "reject": either("驳回", "Reject"),
    "request_info": either("补充材料", "Ask for more"),
    "escalate": either("升级", "Escalate"),
}


class ConsolePage:
    def __init__(self, page, base):
        self.page, self.url = page, f"{base}/console"
        self.rail = page.locator(".rail")
        self.queues = page.get_by_role("region", name=either("队列", "Queues"))
        self.rows = self.queues.get_by_role("listitem")
        self.search = page.get_by_role("searchbox")
        self.conversation = page.get_by_role("region", name=either("当前会话", "Conversation"))
        self.holder = self.conversation.locator(".who .badge").first
        self.log = page.get_by_role("log")
        self.reviews = self.conversation.locator(".review")
        self.composer = self.conversation.locator("#composer")
        self.details = page.get_by_role("complementary")
        self.dialog = page.get_by_role("dialog")
        self.toasts = page.locator(".toast")
        self.outage = page.locator(".outage")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def tab(self, queue):
        return self.queues.locator(f"[data-queue={queue}]")

    def row(self, session_id):
        return self.queues.locator(f'[data-session="{session_id}"]')

    def messages(self, kind=None):
        """The stored messages on the screen. `kind` is a role, or `note`."""
        return self.log.locator(f".message{f'.{kind}' if kind else ''}[data-position]")

    async def try_sign_in(self, name, password):
        await self.page.get_by_label(either("账号", "Account name")).fill(name)
        await self.page.get_by_label(either("密码", "Password")).fill(password)
        await self.button(either("登录", "Sign in")).click()

    async def sign_in(self, name, password, at="#/inbox"):
        await self.page.goto(self.url + at)
        await self.try_sign_in(name, password)
        await expect(self.rail).to_be_visible()
        return self

    async def account(self):
        await self.button(re.compile("^(账号与偏好|Account and preferences)")).click()

    async def sign_out(self):
        await self.account()
        await self.button(either("退出登录", "Sign out")).click()

    async def go(self, *parts):
        """To a page by its route, such as ("inbox", "mine") or ("staff",)."""
        await self.page.goto(f"{self.url}#/{'/'.join(parts)}")

    async def open(self, session_id, queue="waiting"):
        await self.go("inbox", queue, session_id)
        await expect(self.log.locator(".message, .state-icon").first).to_be_attached()

    async def claim(self):
        await self.button(either("接入|接管|重新打开", "Claim|Step in|Reopen")).click()
        await expect(self.holder).to_have_text(either("你在接待", "With you"))

    async def release(self):
        await self.button(either("交回机器人", "Back to bot")).click()
        await expect(self.conversation).to_be_hidden()

    async def close(self):
        await self.button(either("结束", "Close")).click()
        await expect(self.conversation).to_be_hidden()

    async def type(self, text, note=False):
        await self.page.get_by_role("radio", name=either("备注", "Note") if note else either("回复", "Reply")).check()
        await self.composer.fill(text)
        await self.composer.press("Enter")

    async def say(self, text, note=False):
        """Returns once the server has stored it."""
        await self.type(text, note)
        await self.sees(text, "note" if note else "agent")

    async def sees(self, text="", kind=None):
        """Waits for such a message, and returns the last one."""
        message = self.messages(kind).filter(has_text=text).last
        await expect(message).to_be_visible()
        return message

    async def submit(self):
        """Confirms the open dialog, and waits for it to close."""
        await self.dialog.locator("[type=submit]").click()
        await expect(self.dialog).to_be_hidden()

    async def decide(self, verdict, note=""):
        await self.button(VERDICTS[verdict], self.reviews.first).click()
        await self.dialog.get_by_role("textbox").fill(note)
        await self.submit()
