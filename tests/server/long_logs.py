"""Many entries, put straight into a store, as another node would have."""

import msgspec

from takuroku_events.audience import Stored
from takuroku_events.entry import make_entry
from takuroku_events.store import Append, Committed
from takuroku_rules.decide import decide
from takuroku_rules.games import game_named
from takuroku_rules.table.talk import Say
from takuroku_rules.turn import Context
from takuroku_server.history import moment_at
from takuroku_server.live.changes import now


def add_talk(store, seat, count, text="line"):
    """Return the new head."""
    table, at = seat["table"], now()
    game = game_named(store.table(table).game)
    moment, entries = moment_at(store, game, table), []
    for seq in range(moment.seq + 1, moment.seq + count + 1):
        (event,) = decide(game, moment.knowledge, seat["seat"], Say(f"{text} {seq}"), Context(seq, at))
        entry = make_entry(table, seq, at, moment.standing.hash, msgspec.json.encode(event).decode(), public=True)
        entries.append(Stored(entry))
        moment = moment.after(entry, event)
    assert store.commit([Append(table, entries)]) == [Committed()]
    return moment.seq
