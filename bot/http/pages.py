"""The widget, the two pages and their files."""

import gzip
import hashlib
from functools import lru_cache
from importlib.resources import files
from pathlib import PurePosixPath

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sites import Sites

_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_POLICY = (
    "default-src 'self'; img-src 'self' https: blob: data:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)


def add_pages(app: web.Application, sites: Sites) -> None:
    console = {"Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'", "X-Frame-Options": "DENY"}
    # Any site may load the scripts; only the allowed ones can then connect.
    public = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}

    def serve(headers: dict[str, str], fixed_name: str = "") -> Handler:
        async def handle(request: web.Request) -> web.Response:
            name = fixed_name or request.match_info["name"]
            if not fixed_name and name.endswith(".html"):
                # The pages have addresses of their own, with their own headers.
                raise web.HTTPNotFound
            return _file(request, name, headers)

        return handle

    async def chat(request: web.Request) -> web.Response:
        embedders = " ".join(("'self'", *sites.allowed))
        return _file(request, "chat.html", {"Content-Security-Policy": f"{_POLICY}; frame-ancestors {embedders}"})

    app.router.add_get("/widget.js", serve(public, "widget.js"))
    app.router.add_get("/chat", chat)
    app.router.add_get("/console", serve(console, "console.html"))
    app.router.add_get(r"/static/{name:[\w-][\w.-]{0,100}}", serve(public))
    for path, target in {"/": "console", "/console/": "../console", "/chat/": "../chat"}.items():
        app.router.add_get(path, redirect(target))


def redirect(target: str) -> Handler:
    """To a relative address, which holds behind a proxy's prefix."""

    async def handle(request: web.Request) -> web.Response:
        query = request.rel_url.raw_query_string
        return web.Response(status=302, headers={"Location": f"{target}?{query}" if query else target})

    return handle


def _file(request: web.Request, name: str, headers: dict[str, str]) -> web.Response:
    resource = files("bot") / "static" / name
    media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix)
    if media_type is None or not resource.is_file():
        raise web.HTTPNotFound
    content = resource.read_bytes()
    tag, packed = _tagged_and_packed(content)
    headers = {
        **headers,
        "Content-Type": media_type,
        "ETag": tag,
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
    }
    if tag in request.headers.get("If-None-Match", ""):
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=packed, headers={**headers, "Content-Encoding": "gzip"})
    return web.Response(body=content, headers=headers)


@lru_cache(maxsize=64)
def _tagged_and_packed(content: bytes) -> tuple[str, bytes]:
    return f'W/"{hashlib.sha256(content).hexdigest()[:20]}"', gzip.compress(content)
