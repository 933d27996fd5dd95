import re

from playwright.sync_api import expect

from takuroku_server.config.page_build import page_version
from tests.support.browser import Seat, ask

BUDGET = 150_000


def test_all_that_is_fetched_for_a_first_roll_is_the_pages_own_and_within_its_budget(visit, host):
    policy = ask(host, "GET", "/").headers["content-security-policy"]
    assert "default-src" in policy
    assert "unsafe" not in policy

    gm, visitor, asked = Seat.at_new_table(host), visit(), []
    seat = gm.invite("Ben")
    visitor.context.on("request", lambda request: asked.append(request.url))
    visitor.open(seat.link).say("2d6")
    expect(visitor.line("2D6")).to_be_visible()
    assert all(url.startswith(f"{host.url}/") and seat.token not in url.partition("#")[0] for url in asked)

    files = {url.removeprefix(host.url).partition("#")[0] for url in asked if "/api/" not in url} | {"/icon.svg"}
    assert {"/", f"/page/{page_version()}/page.js", f"/page/{page_version()}/page.css"} <= files
    assert sum(ask(host, "GET", file).num_bytes_downloaded for file in files) <= BUDGET


def test_only_this_versions_files_may_be_kept_for_good(host):
    index = ask(host, "GET", "/")
    assert index.headers["cache-control"] == "no-cache"
    script = re.search(r'src="(.+?)"', index.text)[1]
    assert "immutable" in ask(host, "GET", script).headers["cache-control"]
    outdated = ask(host, "GET", script.replace(page_version(), "0" * 12))
    assert (outdated.status_code, outdated.headers["cache-control"]) == (404, "no-store")


def test_a_part_that_cannot_be_fetched_says_so_and_can_be_tried_again(visit, host):
    visitor = visit(Seat.at_new_table(host).link)
    visitor.box.fill("Half a thought")
    visitor.context.route(re.compile("/page/|/healthz"), lambda route: route.abort())
    visitor.from_menu("Dice statistics")
    expect(visitor.dialog).to_contain_text("could not be loaded")
    visitor.press("Try again")
    expect(visitor.page.locator(".toast")).to_contain_text("cannot be reached")
    visitor.close_dialog()
    visitor.from_menu("Search the log")
    expect(visitor.page.get_by_role("alert")).to_contain_text("could not be loaded")

    visitor.context.unroute_all()
    visitor.press("Try again")
    expect(visitor.page.get_by_role("searchbox")).to_be_visible()
    visitor.page.go_back()
    expect(visitor.box).to_have_value("Half a thought")
    visitor.excuse("ERR_FAILED")
