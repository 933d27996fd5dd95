"""Goes through a log with the rules in hand, a command at a time."""

from collections.abc import Callable

from msgspec import DecodeError

from takuroku_events.entry import Entry
from takuroku_events.findings import Finding
from takuroku_events.standing import Standing
from takuroku_projections.entry_index import EntryIndex
from takuroku_projections.verification import envelope
from takuroku_projections.verification.blind_spots import BlindSpots
from takuroku_projections.verification.faults import fault
from takuroku_projections.verification.report import Tally
from takuroku_projections.verification.rerun import cited_by, rerun, sender
from takuroku_projections.verification.spot_checks import fits_unread_message, may_send, spot_check
from takuroku_rules.command import Command
from takuroku_rules.event import Event, Recorded
from takuroku_rules.game import Game
from takuroku_rules.knowledge import Knowledge
from takuroku_rules.roll import Roll
from takuroku_rules.table.fairness import SecretRollMade
from takuroku_rules.table.second_thoughts import AboutMessage


class Referee:
    """Entries gather into a run: one that begins a command, and those of the same instant that begin none.

    A run may go on past its command, as a sealed entry does not say whether it begins one.
    """

    def __init__(self, game: Game, index: EntryIndex, tally: Tally, report: Callable[[Finding], object]) -> None:
        self.knowledge = Knowledge()
        self._game, self._index, self._tally, self._report = game, index, tally, report
        self._blind_spots = BlindSpots(report)
        self._run: list[Recorded] = []
        self._version = 1

    def feed(self, entry: Entry, event: Event | None, standing: Standing) -> None:
        """`standing` is that before the entry."""
        uncommanded = type(event) in envelope.UNCOMMANDED
        if self._run and (uncommanded or (event and event.command) or entry.at != self._run[0].entry.at):
            self.end_run()
        self._blind_spots.note(entry, event)
        if event is None:
            self._run.append(Recorded(entry, None))
            return
        if stray := envelope.stray_uncommanded_field(event) if uncommanded else envelope.stray_field(event, standing):
            self._report(fault(entry.seq, "stray_field", field=stray))
        if (event.pledges or event.lock) and not envelope.names_only_players(event, self.knowledge.public):
            self._report(fault(entry.seq, "not_allowed"))
        if uncommanded:
            self._tally.passed += 1
            self._index.add(entry, None)
            return
        if standing.lock and not (event.is_talk or event.draw or event.unlock):
            self._report(fault(entry.seq, "during_lock", lock=standing.lock_seq))
        self._run.append(Recorded(entry, event))

    def end_run(self) -> None:
        run, self._run = self._run, []
        if not run:
            return
        first = run[0].event
        agreed, accounted = 0, 0
        older = first is not None and bool(first.command) and self._is_older(run[0].entry.seq, first)
        if older:
            accounted = len(run)
        elif first and first.command:
            try:
                agreed, accounted = self._decide_again(first, run)
            except OSError:
                raise
            except Exception as problem:  # A forged log can lead the rules anywhere.
                self._report(fault(run[0].entry.seq, "impossible", cause=repr(problem)[:120]))
                accounted = len(run)
        for place, recorded in enumerate(run):
            if event := recorded.event:
                if place >= accounted:
                    self._check_uncaused(run, place, event)
                self._tally.passed += place < agreed
                self._tally.older_rules += older
                self._tally.unchecked += place >= agreed and not older
                self._fold(recorded.entry.seq, event, on_trust=place >= agreed)
            self._index.add(recorded.entry, event and event.thread)

    def _is_older(self, seq: int, first: Event) -> bool:
        version, latest = first.rules or 0, self._game.version
        if not 0 < version <= latest:
            self._report(fault(seq, "unknown_rules", version=str(first.rules), latest=latest))
            return False
        if version < self._version:
            self._report(fault(seq, "rules_backwards", before=self._version, version=version))
        self._version = max(version, self._version)
        return version < latest

    def _decide_again(self, first: Event, run: list[Recorded]) -> tuple[int, int]:
        """How many of the run's entries are what the rules give, and how many belong to the command."""
        seq, state = run[0].entry.seq, self.knowledge.public
        try:
            command = self._game.vocabulary.recorded_command(first.command)
        except DecodeError as problem:
            self._report(fault(seq, "bad_command", cause=str(problem)[:120]))
            return 0, len(run)
        cites = command.cites(self.knowledge.gm or state)
        cited = cited_by(self._game, self._index, cites, run) if cites else []
        if isinstance(command, AboutMessage) and self._is_sealed(command.seq, cited):
            self._check_unread_message(seq, command, first)
            return 0, 1
        result = rerun(self._game, self.knowledge, command, first, run, cited)
        if result.mismatch is None:
            return result.agreed, result.agreed
        if self._blind_spots.excuse(result.mismatch, state, first.by, refusal=result.refusal, shifted=result.shifted):
            self._check_sender(command, first, run[result.agreed :])
        else:
            self._report(result.mismatch)
        return result.agreed, len(run)

    def _is_sealed(self, seq: int, cited: list[Recorded]) -> bool:
        return all(recorded.entry.seq != seq for recorded in cited) and bool(self._index.thread(seq))

    def _check_unread_message(self, seq: int, command: AboutMessage, event: Event) -> None:
        state = self.knowledge.public
        erases_only_sealed = all(entry.body is None for gone in event.erase for entry in self._index.thread(gone)[:1])
        if not may_send(state, event.by, command):
            self._report(fault(seq, "not_allowed"))
        elif not (event.seq == seq and erases_only_sealed and fits_unread_message(state, command, event)):
            self._report(fault(seq, "uncaused"))

    def _check_sender(self, command: Command, first: Event, rest: list[Recorded]) -> None:
        allowed = may_send(self.knowledge.public, sender(command, first), command)
        for recorded in rest:
            if recorded.event and not (allowed and recorded.event.by == first.by):
                self._report(fault(recorded.entry.seq, "not_allowed"))

    def _check_uncaused(self, run: list[Recorded], place: int, event: Event) -> None:
        """An event that no readable command gave is the notice of a secret roll, or follows from the GM's secrets."""
        seq, state = run[place].entry.seq, self.knowledge.public
        uncaused = fault(seq, "uncaused")
        if isinstance(event, SecretRollMade):
            follows_roll = place > 0 and run[place - 1].event is None and event.roll == seq - 1 and event.commit
            if not (follows_roll and envelope.may_roll(state, event.by)):
                self._report(uncaused)
        elif any(earlier.event is None for earlier in run[:place]) and self._blind_spots.hide_from(state, event.by):
            self._blind_spots.remember(uncaused)
        elif not (run[0].event and run[0].event.command and self._blind_spots.excuse(uncaused, state, run[0].event.by)):
            self._report(uncaused)

    def _fold(self, seq: int, event: Event, *, on_trust: bool) -> None:
        try:
            state = self.knowledge.gm or self.knowledge.public
            if on_trust and (found := spot_check(self._game, state, seq, event)):
                self._report(found)
            if event.reveal:
                self._judge_revealed(event.reveal.seq, self._game.vocabulary.event(event.reveal.body))
            self.knowledge = self.knowledge.after(event)
        except Exception as problem:  # As above.
            self._report(fault(seq, "impossible", cause=repr(problem)[:120]))

    def _judge_revealed(self, seq: int, event: Event) -> None:
        if not 0 < (event.rules or 0) <= self._version:
            self._report(fault(seq, "unknown_rules", version=str(event.rules), latest=self._version))
        elif found := spot_check(self._game, self.knowledge.public, seq, event):
            self._report(found)
        elif isinstance(event, Roll) and event.rules == self._game.version:
            self._tally.revealed += 1
