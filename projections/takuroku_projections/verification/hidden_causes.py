"""Decides whether an NPC that is hidden from the reader can explain why a GM's command does not verify.

Whispers and secret rolls change no state, and players decide on the public state. So only a hidden NPC can give a
command a different result from the one that the reader computes.
"""

from collections.abc import Callable

from takuroku_events.log.audience import GM_ONLY
from takuroku_events.log.entry import Entry
from takuroku_events.log.findings import Finding
from takuroku_rules.core.event import Event
from takuroku_rules.core.state import State
from takuroku_rules.table.characters.roster import CharacterShown
from takuroku_rules.table.fairness import SecretRollMade
from takuroku_rules.table.seats import RoleChanged, SeatRemoved, SeatTaken, TableOpened
from takuroku_rules.table.sessions import SessionStarted
from takuroku_rules.table.settings import HouseRuleSwitched

NEVER_FROM_A_SECRET = (TableOpened, SeatTaken, RoleChanged, SeatRemoved, HouseRuleSwitched, SessionStarted)
_UNKNOWN_NAME_REFUSALS = ("unknown_character", "unknown_effect")


class HiddenCauses:
    def __init__(self, report: Callable[[Finding], object]) -> None:
        self._report = report
        self._sealed = 0
        """How many sealed entries there have been, not counting secret rolls."""
        self._follows_sealed = False
        self._reads_as_gm = False
        self._npc_shown = False
        self._first_explained: Finding | None = None
        """The first finding put down to a hidden NPC. It is reported after all if the log proves to be the GM's."""

    def note(self, entry: Entry, event: Event | None) -> None:
        follows_sealed, self._follows_sealed = self._follows_sealed, event is None and entry.audience != "all"
        if event is None:
            self._sealed += self._follows_sealed
        elif follows_sealed and isinstance(event, SecretRollMade):
            self._sealed -= 1
        elif event.to == GM_ONLY and not self._reads_as_gm:
            # A reader of one GM-only entry reads them all, so no NPC was hidden from this reader.
            self._reads_as_gm = True
            if self._first_explained:
                self._report(self._first_explained)
        elif isinstance(event, CharacterShown):
            self._npc_shown = True

    def can_explain(
        self, found: Finding, state: State, seat: str | None, refusal: str = "", *, consequence: bool
    ) -> bool:
        """Whether a hidden NPC can explain `found`, in a command of `seat`.

        `consequence` means any event but the command's first. A hidden NPC can change any of those, since a check stays
        open while the NPC may still act.
        """
        seated = state.seats.get(seat or "")
        if self._reads_as_gm or not self._sealed or seated is None or seated.role != "gm":
            return False
        in_a_check = (character for check in state.checks.values() for character in check.characters())
        # Only the GM's state holds the past, and the position among the characters, of an NPC that was once hidden.
        explained = (
            consequence
            or refusal in _UNKNOWN_NAME_REFUSALS
            or bool(refusal and state.checks)
            or self._npc_shown
            or any(character not in state.characters for character in in_a_check)
        )
        if explained and self._first_explained is None:
            self._first_explained = found
        return explained
