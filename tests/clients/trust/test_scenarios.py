"""One file of scenarios, played to the Python client's checker and to the page's, with the same verdicts."""

import json
import subprocess
from pathlib import Path

import msgspec
import pytest
import yaml

from takuroku.trust.checker import Checker, Receipts
from takuroku.trust.own_commands import Expectation
from takuroku_events.log.checkpoint import Checkpoint
from takuroku_events.log.entry import Entry
from takuroku_projections.wire.frames import Welcome
from tests.clients.trust.scripted_host import ScriptedHost
from tests.support.browser import WEB
from tests.support.services import program

KINDS = yaml.safe_load(Path(__file__).with_name("scenarios.yaml").read_text("utf-8"))
SCENARIOS = {f"{kind}: {name}": scenario for kind, named in KINDS.items() for name, scenario in named.items()}


class PythonDevice:
    def __init__(self, seat):
        self.found, self.checker, self.receipts = [], None, Receipts()

    def state(self):
        checker, held = self.checker, self.receipts.held
        return {
            "after": checker.standing.seq if checker else held.checkpoint.seq if held else 0,
            "found": [[found.code, found.level, found.text.ja, found.text.en] for found in self.found],
            "old_receipts": len(self.receipts.old),
        }

    def call(self, action, given, now):
        checker, sent = self.checker, []
        match action:
            case "receive":
                self.receive(given, now)
            case "leave":
                checker.witness.leave()
            case "come_back":
                checker.witness.come_back()
            case "send":
                sent = [{"op": "command"} | given | checker.commands.sending(Expectation(**given), checker.standing)]
            case "restart":
                self.checker = None
        return sent + (msgspec.to_builtins(self.checker.frames(now)) if self.checker else [])

    def receive(self, frame, now):
        if frame["op"] == "welcome":
            welcome = msgspec.convert(frame, Welcome)
            if self.checker:
                self.checker.resume(welcome, now)
            else:
                self.checker = Checker(welcome, self.found.append, self.receipts, 20, now)
        self.checker.heard(now)
        match frame["op"]:
            case "entries":
                for entry in msgspec.convert(frame["entries"], list[Entry]):
                    self.checker.feed(entry)
            case "checkpoint":
                self.checker.signed(msgspec.convert(frame["checkpoint"], Checkpoint))
            case "pong":
                self.checker.pong()
            case "ack":
                self.checker.commands.acked(frame["seq"])
            case "refused":
                self.checker.commands.refused(frame["code"], self.checker.standing.seq)


@pytest.fixture(scope="module")
def page_device(tmp_path_factory):
    """The same in Node: `clients/web/test/device.js` answers each line with a line."""
    program("npm", "npm")
    script = tmp_path_factory.mktemp("device") / "device.js"
    bundle = [WEB / "node_modules" / ".bin" / "esbuild", WEB / "test" / "device.js", "--bundle", "--platform=node"]
    subprocess.run([*bundle, f"--outfile={script}"], check=True, capture_output=True)

    class PageDevice:
        def __init__(self, seat):
            self.seat = seat
            self.call("new", None, 0)

        def state(self):
            return self.call("state", None, 0)

        def call(self, action, given, now):
            print(json.dumps([self.seat, action, given, now * 1000]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:
        yield PageDevice


def verdict(scenario, new_device):
    host = ScriptedHost(new_device)
    for step in scenario["steps"]:
        host.play(step)
    aki, onlooker = (link.device.state() for link in host.links)
    levels = {level for _, level, *_ in aki["found"]}
    return {
        "aki": [code for code, *_ in aki["found"]],
        "onlooker": [code for code, *_ in onlooker["found"]],
        "level": "broken" if "broken" in levels else "weaker" if levels else "sound",
        "shares": len(host.shares_given),
        "old_receipts": aki["old_receipts"],
    }, aki["found"]


def expected(scenario):
    nothing = {"aki": [], "onlooker": [], "level": "sound", "shares": 0, "old_receipts": 0}
    return nothing | {key: value for key, value in scenario.items() if key != "steps"}


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_python_client(name):
    assert verdict(SCENARIOS[name], PythonDevice)[0] == expected(SCENARIOS[name])


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_page_finds_the_same_in_the_same_words(name, page_device):
    assert verdict(SCENARIOS[name], page_device) == (
        expected(SCENARIOS[name]),
        verdict(SCENARIOS[name], PythonDevice)[1],
    )


def test_no_honest_host_is_called_broken_and_no_dishonest_one_sound():
    assert {expected(scenario)["level"] for scenario in KINDS["honest"].values()} == {"sound", "weaker"}
    assert {expected(scenario)["level"] for scenario in KINDS["dishonest"].values()} == {"weaker", "broken"}
