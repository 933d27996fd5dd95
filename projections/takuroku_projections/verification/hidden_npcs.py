"""What the GM may have known that this reader does not, which is the one excuse for a GM's command to differ.

Whispers and secret rolls change no state, and players decide on the public state. So only a hidden NPC can make a
command come out otherwise than the reader would decide it.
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


class HiddenNpcs:
    def __init__(self, report: Callable[[Finding], object]) -> None:
        self._report = report
        self._sealed = 0
        """Not counting secret rolls."""
        self._follows_sealed = False
        self._reads_as_gm = False
        self._npc_shown = False
        self._first_explained: Finding | None = None
        """It becomes a fault after all, if the log turns out to be the GM's."""

    def note(self, entry: Entry, event: Event | None) -> None:
        follows_sealed, self._follows_sealed = self._follows_sealed, event is None and entry.audience != "all"
        if event is None:
            self._sealed += self._follows_sealed
        elif follows_sealed and isinstance(event, SecretRollMade):
            self._sealed -= 1
        elif event.to == GM_ONLY and not self._reads_as_gm:
            # Whoever reads one such entry reads them all, so no hidden NPC was ever out of sight.
            self._reads_as_gm = True
            if self._first_explained:
                self._report(self._first_explained)
        elif isinstance(event, CharacterShown):
            self._npc_shown = True

    def can_explain(
        self, found: Finding, state: State, seat: str | None, refusal: str = "", *, consequence: bool
    ) -> bool:
        """Whether a hidden NPC can explain `found`, in a command of `seat`.

        It can change any `consequence`, that is, any event but the first: a check stays open while it may still act.
        """
        seated = state.seats.get(seat or "")
        if self._reads_as_gm or not self._sealed or seated is None or seated.role != "gm":
            return False
        in_a_check = (character for check in state.checks.values() for character in check.characters())
        # An NPC that was once hidden has a past, and a place in the order of things, that only the GM's state holds.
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
