"""Bots play with hidden NPCs under a GM who rules on anything, again and again."""

import os
from collections import Counter
from contextlib import suppress

import pytest

from takuroku.testing import AKI, GM, Table, moves
from takuroku_events.refusal import Refusal
from takuroku_projections.reading.current_lines import NEW_RESULT
from takuroku_projections.verification import verify_entries
from takuroku_rules.core.event import CharacterEvent
from takuroku_rules.core.roll import Roll
from takuroku_rules.table.characters.number_changes import NumberChanged
from takuroku_rules.table.chat.free_rolls import FreeRolled
from takuroku_rules.values.outcome import OUTCOME_WORDS

GAMES = int(os.environ.get("TWIN_GAMES", "25")) // 12


def ruling(table):
    random = table.random
    disputable = [
        seq
        for seq, event in enumerate(table.events, 1)
        if isinstance(event, Roll | NumberChanged) and not (isinstance(event, FreeRolled) and not event.resource_roll)
    ]
    how = random.choice(
        [
            {"type": "void", "roll_again": random.random() < 0.5},
            {"type": "correct", "total": random.randint(1, 25)},
            {"type": "correct", "outcome": random.choice(list(OUTCOME_WORDS))},
        ]
    )
    return how | {"seq": random.choice(disputable[-15:] or [1]), "reason": "Because"}


def stale_verdicts(table):
    """The unmarked lines that give a roll another outcome than a ruling has since given it."""
    lines = table.lines(AKI)
    marks = {change.seq: (line.seq, change) for line in lines for change in line.changes if change.how in NEW_RESULT}
    rolls = {}
    for line in lines:
        if line.kind == "roll":
            rolls[line.thread or line.seq, line.character] = line.seq
        elif line.kind == "check" and line.outcome and line.seq not in marks:
            at, change = marks.get(rolls.get((line.thread, line.character)), (0, None))
            if at > line.seq and change.outcome != line.outcome:
                yield line.text.en


@pytest.mark.usefixtures("percentile")
@pytest.mark.parametrize("game", ["cthulhutech", "yuragi", "steam", "cypher", "percentile"])
@pytest.mark.parametrize("seed", range(GAMES))
def test_the_table_stays_sound_hidden_sheets_stay_hidden_and_every_archive_verifies(game, seed):
    table, made = Table(game, seed), 0
    for _ in moves(table, 300):
        if table.random.random() < 0.2:
            hidden = {key for key, character in table.state.characters.items() if character.hidden}
            with suppress(Refusal):
                events, made = table.do(GM, ruling(table)), made + 1
                assert all(e.to for e in events if isinstance(e, CharacterEvent) and e.character in hidden)
        assert all(character.points >= 0 for character in table.state.characters.values())
        states = Counter((e.character, e.kind, e.label) for e in table.state.effects.values() if e.kind)
        assert all(count == 1 or kind == "after_effect" for (_, kind, _), count in states.items())
    assert made > 5
    assert list(stale_verdicts(table)) == []
    for seat in GM, AKI:
        assert table.lines(seat)
        report = verify_entries(table.id, table.entries(seat))
        assert report.ok, report.findings
