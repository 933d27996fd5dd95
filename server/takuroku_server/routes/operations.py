"""Health checks and metrics, for load balancers and monitors."""

from ipaddress import ip_address

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from takuroku_events.store import StoreUnavailable
from takuroku_server.config.refusals import refusal
from takuroku_server.routes.call import Call, answer, route

_FORWARDING = {"forwarded", "x-forwarded-for", "x-real-ip", "via"}


async def health(call: Call) -> Response:
    return answer({"status": "ok"})


async def readiness(call: Call) -> Response:
    """Redis is not asked, since play goes on without it."""
    if call.node.draining:
        raise refusal("shutting_down")
    storage = call.services.storage
    await storage.run(storage.store.ping)
    if cause := call.node.health.trouble():
        raise StoreUnavailable(cause)
    return answer({"status": "ready"})


async def metrics(call: Call) -> Response:
    settings = call.services.settings
    if not _is_local(call):
        call.node.access.require_key(call.address, call.bearer, settings.metrics_key, settings.host_key)
    return Response(generate_latest(call.services.metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _is_local(call: Call) -> bool:
    """Behind a proxy on the same machine, the whole internet comes from loopback."""
    settings, client = call.services.settings, call.request.client
    if settings.domains or settings.proxies or client is None or not _FORWARDING.isdisjoint(call.request.headers):
        return False
    return ip_address(client.host.removeprefix("::ffff:")).is_loopback


ROUTES = [route("GET", "/healthz", health), route("GET", "/readyz", readiness), route("GET", "/metrics", metrics)]
