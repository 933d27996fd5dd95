import gzip

from takuroku_server.routes.page import FOLDER
from tests.support.browser import Seat, ask

BUDGET = 150_000


def test_the_whole_page_is_within_its_budget():
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in FOLDER.iterdir()) <= BUDGET


def test_the_page_loads_only_its_own_files_under_a_strict_policy(visit, host):
    policy = ask(host, "GET", "/").headers["content-security-policy"]
    assert "default-src" in policy
    assert "unsafe" not in policy

    seat, visitor, asked = Seat.at_new_table(host), visit(), []
    visitor.context.on("request", lambda request: asked.append(request.url))
    visitor.open(seat.link)
    assert {f"{host.url}/page.js", f"{host.url}/page.css"} <= set(asked)
    assert all(url.startswith(f"{host.url}/") and seat.token not in url.partition("#")[0] for url in asked)
