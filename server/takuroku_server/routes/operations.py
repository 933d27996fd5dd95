"""Health checks and metrics, for load balancers and monitors."""

from ipaddress import ip_address

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import Response

from takuroku_events.store import StoreUnavailable
from takuroku_server.config.refusals import refusal
from takuroku_server.routes.api_request import ApiRequest, answer, route

_FORWARDING = {"forwarded", "x-forwarded-for", "x-real-ip", "via"}


async def health(request: ApiRequest) -> Response:
    return answer({"status": "ok"})


async def readiness(request: ApiRequest) -> Response:
    """Redis is not asked, since play goes on without it."""
    if request.node.draining:
        raise refusal("shutting_down")
    storage = request.services.storage
    await storage.run(storage.store.ping)
    if cause := request.node.health.trouble():
        raise StoreUnavailable(cause)
    return answer({"status": "ready"})


async def metrics(request: ApiRequest) -> Response:
    settings = request.services.settings
    if not _is_local(request):
        request.node.access.require_key(request.address, request.bearer, settings.metrics_key, settings.host_key)
    return Response(generate_latest(request.services.metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _is_local(request: ApiRequest) -> bool:
    """Behind a proxy on the same machine, the whole internet comes from loopback."""
    settings, client = request.services.settings, request.http.client
    if settings.domains or settings.proxies or client is None or not _FORWARDING.isdisjoint(request.http.headers):
        return False
    return ip_address(client.host.removeprefix("::ffff:")).is_loopback


ROUTES = [route("GET", "/healthz", health), route("GET", "/readyz", readiness), route("GET", "/metrics", metrics)]
