import pytest

from takuroku_events.log.audience import GM_ONLY, ONLOOKER, Audience, Reader, Stored
from takuroku_events.log.entry import GENESIS, make_entry
from tests.events.handmade_logs import AT

READERS = [Reader("g", "gm"), Reader("a", "player"), Reader("b", "player"), ONLOOKER]


@pytest.mark.parametrize(
    ("public", "to", "seats"),
    [
        (True, None, ["g", "a", "b", ""]),
        (False, GM_ONLY, ["g"]),
        (False, Audience(("a",), gm=True), ["g", "a"]),
        (False, Audience(("a", "b")), ["a", "b"]),
        (False, None, []),
    ],
)
def test_only_its_audience_gets_an_entry_unsealed(public, to, seats):
    stored = Stored(make_entry("t", 1, AT, GENESIS, "{}", public=public), to)
    for reader in READERS:
        assert stored.for_reader(reader) == (stored.entry if reader.seat in seats else stored.entry.sealed())
