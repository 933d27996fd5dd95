import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import LAN_NAME, PATIENCE_MS, Visitor
from tests.support.server import ServerProcess
from tests.support.services import program

ARGUMENTS = [
    "--no-proxy-server",
    # A name that is not localhost gives the page plain http, as on a LAN.
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1",
    # Chromium draws an address bar that nobody sees for every context, at about a second of CPU each.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,HttpsUpgrades,PaintHolding,Translate,MediaRouter,OptimizationHints",
    "--disable-gpu",
]


# Not for the session: Playwright keeps an event loop running, which the asyncio tests could not share.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium")
    program("npm", "npm")  # It installs the accessibility checker.
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """A server process. It waits long for witnesses, as a loaded machine's browsers can be slow."""
    with ServerProcess(
        tmp_path_factory.mktemp("page"), "--limit", "witness_seconds=20", "--domain", LAN_NAME
    ) as server:
        yield server


@pytest.fixture
def visit(browser, host):
    """Opens a browser of its own for each visitor. None of them may log an error."""
    visitors = []

    def new(link=None, **options):
        visitors.append(visitor := Visitor(browser, host, **options))
        return visitor.open(link) if link else visitor

    yield new
    for visitor in visitors:
        visitor.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
