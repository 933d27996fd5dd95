"""Whether a request was meant for this server, and comes from its own page."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from takuroku_server.config.refusals import refusal


class Origins:
    """Guards against DNS rebinding. That cannot use a bare address or a local name, so those need no setting."""

    def __init__(self, domains: Iterable[str]) -> None:
        self._domains = {host_name(domain) for domain in domains}
        machine = socket.gethostname().lower().partition(".")[0]
        self._local = {"localhost", machine, f"{machine}.local"}

    def check(self, host: str, origin: str | None) -> None:
        name = host_name(host)
        if not (name in self._domains or name in self._local or name.endswith(".localhost") or _is_address(name)):
            raise refusal("wrong_host")
        # Programs send no origin. A proxy may have rewritten the host, so a configured name is as good as the same one.
        if origin is None or origin.lower().partition("://")[2] == host.lower():
            return
        if host_name(origin) not in self._domains:
            raise refusal("wrong_origin")


def host_name(place: str) -> str:
    """The host name in a URL or a `name:port`, as a browser would send it. Empty if there is none."""
    try:
        return (urlsplit(place if "://" in place else f"//{place}").hostname or "").encode("idna").decode()
    except ValueError:
        return ""


@lru_cache(1024)
def network_of(address: str) -> str:
    """The network of one household or venue: an IPv4 address, or a /64 of IPv6."""
    if _is_address(address) and isinstance(parsed := ip_address(address), IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
