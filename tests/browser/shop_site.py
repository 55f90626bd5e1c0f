"""A shop's site on an origin of its own, which embeds a Kefu that sits behind a proxy at /support/."""

import json
import re
import uuid
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from aiohttp import web

from tests.browser.widget_page import WidgetPage

GUIDE = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
PAGE = """<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>小店</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="/files/">{head}
<body><main><h1>小店</h1></main><script src="{kefu}/widget.js" {attributes}></script></body></html>"""


def example(language, containing):
    """The block of the embedding guide that has these words."""
    return next(block for block in re.findall(rf"```{language}\n(.*?)```", GUIDE, re.S) if containing in block)


class Files:
    """Serves whatever a test puts in it."""

    def __init__(self):
        self.responses = {"": {}}
        self.app = web.Application()
        self.app.router.add_get("/files/{name:.*}", self.handle)

    async def handle(self, request):
        return web.Response(**self.responses[request.match_info["name"]])

    def add(self, text, content_type, headers=None):
        name = uuid.uuid4().hex
        self.responses[name] = {"text": text, "content_type": content_type, "headers": headers}
        return f"/files/{name}"


class Site:
    def __init__(self, origin, files, server, proxy, new_page):
        self.origin, self.files, self.server, self.proxy, self.new_page = origin, files, server, proxy, new_page

    def page_url(self, attributes="", head="", lang="zh-CN", policy=None):
        """Every page gets the guide's CSP and no more, so that each test also shows it to be enough."""
        host = urlsplit(self.proxy.url).netloc
        needed = example("text", "script-src").replace("s://support.example.com", f"://{host}").split()
        policy = policy or f"default-src 'none'; style-src 'self'; {' '.join(needed)} 'self'"
        html = PAGE.format(kefu=self.proxy.url, attributes=attributes, head=head, lang=lang)
        return self.origin + self.files.add(html, "text/html", {"Content-Security-Policy": policy})

    async def visit(self, page=None, **options):
        page = page or await self.new_page()
        await page.goto(self.page_url(**options))
        return WidgetPage(page)

    async def chat(self, page=None, **options):
        return await (await self.visit(page, **options)).open()

    def sent(self, event):
        """What browsers have sent to the server under that name."""
        return _payloads(self.proxy.from_browsers, event)

    def received(self, event):
        return _payloads(self.proxy.to_browsers, event)

    @property
    def customer(self):
        """The latest session, as `Agent.about` takes it."""
        return SimpleNamespace(**self.received("session")[-1])

    async def agent_joins(self, name="小林"):
        agent = await self.server.agent(display_name=name)
        await agent.about("claim", self.customer)
        return agent

    async def stored(self, role="customer"):
        """The texts that the server holds for the latest session."""
        reader = await self.server.customer(token=self.customer.token)
        return [message["text"] for message in reader.messages if message["role"] == role]


def _payloads(frames, event):
    packets = (json.loads(frame[frame.index("[") :]) for frame in frames if frame.startswith("42"))
    return [packet[1] for packet in packets if packet[0] == event]
