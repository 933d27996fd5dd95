"""A tab's latest lines, read through the store's index."""

from tests.support.browser import Seat
from tests.support.server import ServerProcess


def test_no_page_tells_which_sealed_entries_are_in_a_tab(tmp_path):
    with ServerProcess(tmp_path) as server:
        gm = Seat.at_new_table(server)
        aki, ben = gm.invite("Aki"), gm.invite("Ben")
        gm.do("say", text="a clue", tab="info")
        gm.do("reveal", seq=gm.do("say", text="told to all later", tab="info", whisper=[aki.id]))
        gm.answers([{"type": "say", "text": "psst", "tab": "info", "whisper": [aki.id]}] * 120)
        gm.answers([{"type": "say", "text": "a note", "tab": "gm"}] * 120)

        def page(seat, tab):
            found = seat.read(f"search?tab={tab}&backwards=true").json()
            return [line["said"] for line in found["lines"]], found["next"] is not None

        assert page(ben, "info") == (["told to all later", "a clue"], False)
        assert page(ben, "gm") == ([], False)
        assert page(aki, "info") == (["psst"] * 100, True)
        assert page(gm, "gm") == (["a note"] * 100, True)
