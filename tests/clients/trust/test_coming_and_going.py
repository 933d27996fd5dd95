"""Real clients at a real server, as they leave, sleep, lose their links and come back."""

import asyncio
import io
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager

import psutil
import pytest
from msgspec.structs import replace

from takuroku import Client
from takuroku_projections.verification import verify_archive
from tests.server.node.test_rollbacks import Disk
from tests.support.seating import seated, tickets
from tests.support.server import TAKUROKU, LocalServer, until


@pytest.fixture
async def server(tmp_path, request):
    """Unless a test says otherwise, a roll that waited for an absent witness would never end."""
    async with LocalServer(tmp_path / "server", limits={"witness_seconds": getattr(request, "param", 600)}) as running:
        yield running


async def report_of(server, client):
    return verify_archive(
        io.BytesIO(await server.archive({"table": client.ticket.table, "token": client.ticket.token}))
    )


def codes(*clients):
    return [alarm.code for client in clients for alarm in client.alarms]


class Relay:
    """A link that can be stalled or cut, in either direction."""

    def __init__(self, port):
        self.port, self.writers = port, []
        self.up, self.down = asyncio.Event(), asyncio.Event()
        self.flow()

    def flow(self):
        self.up.set()
        self.down.set()

    def cut(self):
        for writer in self.writers:
            writer.transport.abort()

    @asynccontextmanager
    async def client(self, ticket, **options):
        async with await asyncio.start_server(self._relay, "127.0.0.1", 0) as relay:
            url = f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}"
            async with Client(replace(ticket, url=url), **options) as client:
                await client.witnessing()
                yield client
            self.cut()

    async def _relay(self, reader, writer):
        answers, onward = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers += writer, onward
        carrying = self._carry(reader, onward, self.up), self._carry(answers, writer, self.down)
        await asyncio.gather(*carrying, return_exceptions=True)

    async def _carry(self, reader, writer, flowing):
        while data := await reader.read(2**16):
            await flowing.wait()
            writer.write(data)
        writer.close()


async def test_a_seat_stays_a_witness_when_its_second_device_closes(server):
    async with seated(server, players=("Aki",)) as (gm, aki):
        for _ in range(5):
            async with Client(aki.ticket) as phone:
                await phone.witnessing()
                await aki.reached(await aki.say("Aki's first device has seen this, and stands by"))
                await aki.say("The server has heard that")
            await aki.reached(await gm.say("2D6"))
        report = await report_of(server, gm)
        assert (report.level, report.counts.witnessed, codes(gm, aki, phone)) == ("sound", 5, [])


async def test_phones_that_say_goodbye_cost_nothing(server):
    async with seated(server, players=("Aki", "Ben", "Cho")) as (gm, *phones):
        for phone in phones * 2:
            await phone.withdraw()
            await gm.say("2D6")
            await phone.witnessing()
        async with Client(phones[0].ticket) as newcomer:
            await newcomer.witnessing()
            await phones[1].withdraw()
            await newcomer.reached(phones[1].head)
        report = await report_of(server, gm)
        assert (report.level, report.counts.witnessed, codes(gm, *phones, newcomer)) == ("sound", 6, [])


async def test_a_withdrawal_that_crosses_a_lock_is_a_miss_and_no_pause(server):
    own, aki = await tickets(server, players=("Aki",))
    link, locked = Relay(server.port), asyncio.Event()
    async with link.client(aki) as phone, Client(own, on_entry=lambda e: "log.locked" in e.body and locked.set()) as gm:
        link.up.clear()
        await phone.withdraw()
        rolling = asyncio.create_task(gm.say("2D6"))
        await locked.wait()
        link.flow()
        await phone.reached(await rolling)
        report = await report_of(server, gm)
        assert (report.level, report.counts.not_fully_witnessed, report.findings) == ("weaker", 1, ())
        assert codes(phone) == ["not_fully_witnessed"]


@pytest.mark.parametrize("server", [1], indirect=True)
async def test_a_stalled_link_costs_one_mark_and_its_client_accuses_nobody(server):
    own, aki = await tickets(server, players=("Aki",))
    link = Relay(server.port)
    async with link.client(aki) as phone, Client(own) as gm:
        link.up.clear()
        link.down.clear()
        first = await gm.say("2D6")
        assert await gm.say("2D6") == first + 1
        link.flow()
        await phone.reached(first + 1)
        await phone.witnessing()
        await phone.reached(await gm.say("2D6"))
        counts = (await report_of(server, gm)).counts
        assert (counts.not_fully_witnessed, counts.unwitnessed, counts.witnessed) == (1, 1, 1)
        assert codes(phone) == ["not_fully_witnessed"]


async def test_a_message_that_is_erased_while_its_sender_is_cut_off_is_no_finding(server):
    own, aki = await tickets(server, players=("Aki",))
    link, lines = Relay(server.port), []
    async with link.client(aki) as phone, Client(own, on_line=lines.append) as gm:
        link.down.clear()
        saying = asyncio.create_task(phone.say("Soon gone"))
        await gm.until(lambda: lines[-1].said == "Soon gone")
        await gm.send({"type": "erase_message", "seq": (said := lines[-1].seq)})
        link.cut()
        link.flow()
        assert await saying == said
        rolled = await gm.say("2D6")
        await phone.until(lambda: phone.receipt.checkpoint.seq >= rolled)
        assert (codes(phone), (await report_of(server, gm)).counts.witnessed) == ([], 1)


async def test_a_withdrawal_at_one_node_ends_a_lock_of_another_and_its_sibling_takes_over(tmp_path):
    shared = {"database": f"sqlite:///{tmp_path}/shared.sqlite3", "limits": {"witness_seconds": 600}}
    async with LocalServer(tmp_path / "a", **shared) as here, LocalServer(tmp_path / "b", **shared) as there:
        own, aki = await tickets(here, players=("Aki",))
        link, locked = Relay(there.port), asyncio.Event()
        gm = Client(own, on_entry=lambda entry: "log.locked" in entry.body and locked.set())
        async with gm, Client(aki) as desk:
            await desk.witnessing()
            async with link.client(aki) as phone:
                await gm.reached(phone.head)
                link.up.clear()
                await phone.withdraw()
                rolling = asyncio.create_task(gm.say("2D6"))
                await locked.wait()
                link.flow()
                await desk.reached(await rolling)
            await desk.witnessing()
            await gm.say("2D6")
            counts = (await report_of(here, gm)).counts
            assert (counts.not_fully_witnessed, counts.witnessed, counts.faults) == (1, 1, 0)


def play(server, ticket, tmp_path):
    command = [TAKUROKU, "play", f"{server.url}/#seat={ticket.token}", "--language", "en"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # In a group of its own, whose parent is this process: the system ignores a request to suspend an orphaned one.
    return subprocess.Popen(command, **pipes, env=os.environ | {"XDG_STATE_HOME": str(tmp_path)}, process_group=0)


@pytest.fixture
def usual_signals():
    """A child inherits an ignored signal, as under `nohup`, but not a handler."""
    before = {number: signal.signal(number, lambda *_: None) for number in (signal.SIGHUP, signal.SIGTSTP)}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


async def test_a_terminal_withdraws_when_it_is_suspended_or_closed(server, tmp_path, usual_signals):
    own, aki = await tickets(server, players=("Aki",))
    table = await server.node.tables.get(own.table)

    def is_witnessing():
        return aki.seat in table.log.state.standing.pledges

    with play(server, aki, tmp_path) as terminal:
        try:
            print("Ready", file=terminal.stdin, flush=True)
            await until(lambda: is_witnessing() and "Ready" in str(server.store.read(own.table)))
            terminal.send_signal(signal.SIGTSTP)
            await until(lambda: not is_witnessing() and psutil.Process(terminal.pid).status() == psutil.STATUS_STOPPED)
            terminal.send_signal(signal.SIGCONT)
            await until(is_witnessing)
            terminal.send_signal(signal.SIGHUP)
            await until(lambda: not is_witnessing() and terminal.poll() == -signal.SIGHUP)
        finally:
            terminal.kill()


async def test_the_terminal_explains_a_restore_once_keeps_the_evidence_and_witnesses_again(tmp_path):
    disk = Disk(tmp_path / "server")
    async with disk.server as server:
        own, aki = await tickets(server, players=("Aki",))

        async def visit(typed):
            with play(server, aki, tmp_path) as terminal:
                output, _ = await asyncio.to_thread(terminal.communicate, typed)
            assert terminal.returncode == 0
            return output

        before = await disk.snapshot()
        await visit("2D6\n")
        await visit("The receipt of this visit covers that roll\n")
        (kept,) = tmp_path.rglob("*.receipt.json")
        proof = json.loads(kept.read_text())
        await disk.roll_back(before)

        assert "The log went back" in await visit("Hello again\n")
        assert "The log went back" not in await visit("And again\n")
        (evidence,) = tmp_path.rglob("*.before-restore-*.json")
        assert json.loads(evidence.read_text()) == proof
        bodies = [json.loads(stored.entry.body) for stored in server.store.read(own.table)]
        assert sum("withdrawal_hash" in body for body in bodies) == 2
