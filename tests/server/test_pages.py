import aiohttp
import pytest
from aiohttp.test_utils import make_mocked_request

from bot.http.peer import client_address
from bot.settings import Settings


async def get(server, path, **headers):
    async with aiohttp.request("GET", server.url + path, headers=headers, allow_redirects=False) as response:
        await response.read()
        return response


async def test_the_console_cannot_be_framed_and_runs_no_inline_script(server):
    headers = (await get(server, "/console")).headers
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


async def test_the_widget_is_sent_packed_and_not_again_while_it_is_unchanged(server):
    first = await get(server, "/widget.js")
    assert first.headers["Content-Encoding"] == "gzip"
    assert (await get(server, "/widget.js", **{"If-None-Match": first.headers["ETag"]})).status == 304


@pytest.mark.parametrize("path", ["/static/console.html", "/static/..%2F__init__.py", "/static/missing.js", "/demo/"])
async def test_nothing_else_is_served(server, path):
    assert (await get(server, path)).status == 404


async def test_redirects_are_relative_so_that_a_prefix_survives(server):
    assert (await get(server, "/chat/?lang=en")).headers["Location"] == "../chat?lang=en"


@pytest.mark.parametrize(
    ("trusted", "expected"),
    [([], "127.0.0.1"), (["127.0.0.1"], "192.0.2.7"), (["127.0.0.1", "192.0.2.0/24"], "198.51.100.1")],
)
def test_forwarding_headers_count_only_behind_a_trusted_proxy(tmp_path, trusted, expected):
    forwarded = {"X-Forwarded-For": "203.0.113.9, 198.51.100.1, 192.0.2.7"}
    request = make_mocked_request("GET", "/", forwarded).clone(remote="127.0.0.1")
    assert client_address(request, Settings(data=tmp_path, trusted_proxies=trusted)) == expected


@pytest.mark.parametrize("remote", ["127.0.0.1", "::ffff:127.0.0.1"])
@pytest.mark.parametrize("trusted", ["127.0.0.0/8", "::ffff:127.0.0.1"])
def test_an_ipv4_address_is_the_same_in_its_ipv6_form(tmp_path, remote, trusted):
    request = make_mocked_request("GET", "/", {"X-Forwarded-For": "::ffff:192.0.2.7"}).clone(remote=remote)
    assert client_address(request, Settings(data=tmp_path, trusted_proxies=[trusted])) == "192.0.2.7"
