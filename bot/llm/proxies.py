"""The environment's proxy, for the hosts that it is meant for."""

from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from bot.refusal import Refusal

_LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def proxy_for(base_url: str) -> httpx2.Proxy | None:
    address, proxies = urlsplit(base_url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or _is_local(address.hostname or "") or proxy_bypass(address.netloc):
        return None
    # Desktops write SOCKS 5 as socks://, and curl takes a bare host and port.
    proxy = proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"
    try:
        return httpx2.Proxy(proxy)
    except (ValueError, httpx2.InvalidURL):
        # Its text is left out, since it may hold a password.
        raise Refusal(
            "bad_settings",
            f"the proxy for {address.hostname} must be an http://, https:// or socks5:// address; "
            f"correct {address.scheme.upper()}_PROXY or ALL_PROXY, or add the host to NO_PROXY",
        ) from None


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        # A name with no dot is a container or a neighbour.
        return "." not in host or host.endswith(_LOCAL_DOMAINS)
