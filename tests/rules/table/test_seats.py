import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, refused
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.seats import ChangeRole, HandOver, IssueSeatLink, RemoveSeat, RenewInvites, TakeSeat
from takuroku_rules.table.sessions import EndSession, StartSession


@pytest.fixture
def table():
    return Table()


def test_handing_over_the_table_hands_over_its_secrets(table):
    ghoul = table.make(GM, "Ghoul", hidden=True)
    table.do(GM, HandOver(AKI))
    assert [ghoul in table.view(seat).characters for seat in (GM, AKI)] == [False, True]
    with refused("forbidden"):
        table.do(GM, StartSession())


def test_a_table_keeps_its_gm(table):
    for command in RemoveSeat(GM), ChangeRole(GM, "player"):
        with refused("last_gm"):
            table.do(GM, command)


def test_a_removed_seat_can_do_nothing_and_is_not_waited_for(table):
    (removed,) = table.do(GM, RemoveSeat(BEN))
    assert [(pledge.seat, pledge.hash) for pledge in removed.pledges] == [(BEN, "")]
    with refused("unknown_seat"):
        table.do(BEN, Say("Hello"))


def test_a_spectator_made_a_player_can_roll(table):
    table.do(GM, ChangeRole(WATCHER, "player"))
    assert table.do(WATCHER, Say("1D6"), [4])[0].total == 4


def test_new_links_are_announced_to_everyone(table):
    table.do(None, IssueSeatLink(GM))
    table.do(GM, RenewInvites())
    assert "new link is issued for Mio" in table.lines(WATCHER)[-2].text.en
    assert table.state.invites == 1


def test_no_seat_can_seat_another(table):
    with refused("forbidden"):
        table.do(GM, TakeSeat("Eve", "player"))
    with refused("unknown_command"):
        table.game.vocabulary.command({"type": "take_seat", "name": "Eve", "role": "player"})


def test_sessions_start_and_end_in_turn_and_know_who_played(table):
    with refused("no_session"):
        table.do(GM, EndSession())
    table.do(GM, StartSession("One"))
    first = table.head
    with refused("session_open"):
        table.do(GM, StartSession())
    table.do(BEN, Say("2D6"))
    table.do(AKI, Say("psst", whisper=(BEN,)))
    table.do(GM, EndSession())
    (session,) = table.state.sessions
    assert (session.title, session.first, session.last, session.players) == ("One", first, table.head, (GM, BEN))
