"""A long campaign, decided by the real rules with fair dice and written straight into a data folder."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from benchmarks.load.table import PLAYERS, ROLL
from benchmarks.load.takuroku import SECRET, Seat
from benchmarks.run import Run
from takuroku_events.fairness.dice import FairDice, commitment_to, new_secret
from takuroku_events.log.archive import write_archive
from takuroku_events.log.audience import Stored
from takuroku_events.log.body import Commit
from takuroku_events.log.checkpoint import Signer
from takuroku_events.log.sealing import seal
from takuroku_events.store import Append, Committed, Credential, Store, TableRecord, open_store
from takuroku_rules.core.command import Command
from takuroku_rules.core.context import Inputs
from takuroku_rules.games import game_named
from takuroku_rules.games.cthulhutech.calls import CallTest
from takuroku_rules.games.cthulhutech.checks import SkillCheck
from takuroku_rules.games.cthulhutech.commands import AcceptTest, RollTest
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.resources import SetResource
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.decide import decide
from takuroku_rules.table.fairness import with_draw
from takuroku_rules.table.seats import OpenTable, SeatTaken, TakeSeat
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.live.writes import now
from takuroku_server.storage.snapshots import TableState, state_at

GAME = game_named("cthulhutech")
_TURNS_PER_SESSION = 200
_ENTRIES_PER_COMMIT = 5_000
_TALK = ("扉の向こうから、低い唸り声が聞こえる。", "I hold the lantern up and look around.", "了解、先に行きます。")


class Campaign:
    """Turn after turn of three lines of talk, a free roll, a change to a sheet, and a test from its call to its end."""

    def __init__(self, folder: Path, entries: int) -> None:
        self.folder, self.database = folder, DataFolder(folder).database
        self.record = TableRecord(new_secret()[:16], GAME.name)
        self.gm = Seat(self.record.id, "s1", new_secret())
        self._moment = TableState()
        self._seeds: dict[str, str | None] = {}
        self._unsaved: list[Stored] = []
        with open_store(self.database) as store:
            for seat, command in self._commands():
                self._play(seat, command)
                if len(self._unsaved) >= _ENTRIES_PER_COMMIT or self.head >= entries:
                    self._save(store)
                if self.head >= entries:
                    break
            state_at(store, GAME, self.record.id)  # For the snapshots, which live play would have left.

    @property
    def head(self) -> int:
        return self._moment.seq

    def archive(self) -> Path:
        file, signer, table = self.folder / "archive.jsonl", Signer(SECRET), self.record.id
        if not file.exists():
            with open_store(self.database) as store, file.open("wb") as opened:
                entries = (stored.entry for stored in store.scan(table, until=self.head))
                write_archive(opened, table, signer.key, entries, lambda seq, hash: signer.checkpoint(table, seq, hash))
        return file

    def _commands(self) -> Iterator[tuple[str | None, Command]]:
        yield None, OpenTable("A long campaign", "GM")
        for number in range(1, PLAYERS):
            yield None, TakeSeat(f"Player {number}", "player")
        gm, *players = self._moment.knowledge.public.seats
        for player in players:
            yield player, TakeReadyMade("investigator", "ja")
        characters = list(self._moment.knowledge.public.characters.values())
        for turn in count():
            if turn % _TURNS_PER_SESSION == 0:
                if turn:
                    yield gm, EndSession()
                yield gm, StartSession()
            character = characters[turn % len(characters)]
            yield from zip((gm, character.owner, character.owner), map(Say, _TALK), strict=True)
            yield character.owner, Say(ROLL)
            yield character.owner, SetResource(character.id, "Ammunition", Resource(turn % 12, 12))
            yield gm, CallTest((character.id,), "Research")
            for step in (RollTest, AcceptTest):
                for check in self._moment.knowledge.public.checks.values():
                    assert isinstance(check, SkillCheck)
                    yield character.owner, step(check.id, character.id, check.side(character.id).revision)

    def _play(self, seat: str | None, command: Command) -> None:
        at, dice = now(), FairDice(self._seeds.get(seat or "") or "", new_secret())
        events = decide(GAME, self._moment.knowledge, seat, command, Inputs(self.head + 1, at, dice))
        if seat and dice.drawn:
            events = with_draw(events, dice.draw(), self._new_seed(seat))
        events = [replace(e, commit=self._new_seed(e.seat)) if isinstance(e, SeatTaken) else e for e in events]
        for stored, event in zip(seal(self.record.id, self._moment.standing, at, events), events, strict=True):
            self._moment = self._moment.after(stored.entry, event)
            self._unsaved.append(stored)

    def _new_seed(self, seat: str) -> Commit:
        seed = self._seeds[seat] = new_secret()
        return Commit(seat, commitment_to(seed))

    def _save(self, store: Store) -> None:
        append = Append(self.record.id, self._unsaved, seeds=self._seeds)
        if self._unsaved[0].entry.seq == 1:
            token = Credential.for_seat(self.gm.token, self.record.id, self.gm.seat)
            append = replace(append, new_table=self.record, credentials=[token])
        if store.commit([append]) != [Committed()]:
            raise RuntimeError("The store turned the campaign away.")
        self._unsaved = []


@cache
def campaign(run: Run, entries: int) -> Campaign:
    """Made once in a run."""
    return Campaign(run.new_folder(), entries)
