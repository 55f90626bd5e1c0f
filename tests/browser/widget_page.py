"""The customer's chat, embedded or at /chat, driven by the roles and names that a screen reader sees."""

import re

from playwright.async_api import expect


def either(chinese, english):
    return re.compile(f"^({chinese}|{english})$")


class WidgetPage:
    def __init__(self, page):
        self.page = page
        self.root = page.locator("kefu-chat")
        self.launcher = self.root.get_by_role("button", name=re.compile("^(在线客服|Customer support)"))
        self.log = self.root.get_by_role("log")
        self.composer = self.root.get_by_role("textbox", name=either("消息", "Message"))
        self.send_button = self.button(either("发送", "Send"))
        self.person_button = self.button(either("转人工", "Talk to a person")).last
        # The place in the queue, or the agent's name.
        self.status = self.root.locator(".holder")
        self.connection = self.root.locator(".connection")
        self.badge = self.root.locator(".badge")
        self.typing = self.root.locator(".typing")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def messages(self, role=None, kind=None):
        """The rows of the transcript, those still on their way included."""
        by_role = f"[data-role={role}]" if role else "[data-role]"
        return self.log.locator(by_role + (f"[data-kind={kind}]" if kind else ""))

    def texts(self, role=None):
        return self.messages(role).locator(".text")

    async def open(self):
        """Does nothing to a chat that is open already, as it is after a reload."""
        await expect(self.launcher.or_(self.composer).first).to_be_visible()
        if await self.launcher.count() and await self.launcher.get_attribute("aria-expanded") == "false":
            await self.launcher.click()
        await self.online()
        return self

    async def online(self):
        await expect(self.root.locator(".panel")).to_have_attribute("data-link", "online")

    async def type(self, text):
        await self.composer.fill(text)
        await self.send_button.click()

    async def say(self, text):
        """Returns once the server has stored it."""
        await self.type(text)
        await expect(self.messages("customer").last).to_contain_text(text)
        await expect(self.messages("customer").last).to_have_attribute("data-state", "sent")

    async def pick(self, choice):
        await self.log.get_by_role("button", name=choice, disabled=False).last.click()

    async def sees(self, text="", role=None, kind=None):
        """Waits for such a message, and returns the last one."""
        message = self.messages(role, kind).filter(has_text=text).last
        await expect(message).to_be_visible()
        return message
