import pytest

from takuroku.testing import AKI, GM, Table
from takuroku_rules.table.chat.say import Say


@pytest.mark.parametrize(("seat", "readers"), [(GM, "Storyguide"), (AKI, "Aki, Storyguide")])
def test_a_secret_roll_names_each_of_its_readers_once(seat, readers):
    table = Table("cthulhutech")
    table.do(seat, Say("S2D6"))
    assert [line.private.en for line in table.lines(seat) if line.private] == [readers]
