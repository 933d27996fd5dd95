import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, refused
from takuroku_projections.reading.current_lines import CurrentLog
from takuroku_projections.replay import search as searching
from takuroku_projections.replay.search import Query, read_query, search
from takuroku_rules.games import PACKAGES
from takuroku_rules.table.chat.message_edits import AmendMessage, RetractMessage
from takuroku_rules.table.chat.reveals import RevealEntry
from takuroku_rules.table.chat.say import Say
from tests.support.archives import campaign, log_of


def found(table, seat=WATCHER, **query):
    with log_of(table, seat) as log:
        return [line.said for line in search(log, Query(**query)).lines]


def test_lines_are_found_by_words_character_kind_and_outcome():
    table = Table()
    garo = table.make(AKI, "Garo")
    table.do(AKI, Say("Ｔｈｅ red DOOR", character=garo))
    table.do(AKI, Say("1D6>=1 door", character=garo))
    table.do(BEN, Say("1D6>=7 door"))
    assert found(table, q="door the") == ["Ｔｈｅ red DOOR"]
    assert found(table, character=garo, kind="roll") == ["1D6>=1 door"]
    assert found(table, outcome="failure") == found(table, q="失敗") == ["1D6>=7 door"]


def test_a_message_is_found_by_its_latest_text_unless_it_is_retracted_or_secret():
    table = Table()
    amended, retracted = (table.do(AKI, Say(text))[0].seq for text in ("a typo", "a slip"))
    whisper = table.do(AKI, Say("a secret", whisper=(BEN,)))[0].seq
    table.do(AKI, AmendMessage(amended, "a word"))
    table.do(AKI, RetractMessage(retracted))
    assert (found(table, kind="talk"), found(table, q="typo")) == (["a word"], [])
    table.do(AKI, RevealEntry(whisper))
    assert found(table, q="secret") == found(table, BEN, q="secret") == ["a secret"]


@pytest.mark.parametrize("seat", [BEN, WATCHER])
def test_a_message_amended_or_revealed_after_the_range_searched_is_found_in_it_once(seat):
    table = Table()
    once, twice = (table.do(AKI, Say(text))[0].seq for text in ("a typo", "a slip"))
    whisper = table.do(AKI, Say("a hint", whisper=(BEN,)))[0].seq
    table.do(AKI, AmendMessage(twice, "a door"))
    until = table.head
    table.do(AKI, AmendMessage(once, "the first door"))
    table.do(AKI, AmendMessage(twice, "the second door"))
    table.do(AKI, RevealEntry(whisper))
    assert found(table, seat, q="door", until=until) == ["the first door", "the second door"]
    assert (found(table, seat, q="hint", until=until), found(table, seat, q="typo", until=until)) == (["a hint"], [])


@pytest.mark.parametrize("game", PACKAGES)
@pytest.mark.parametrize("seat", [GM, WATCHER])
def test_a_search_of_a_range_finds_every_line_that_its_replay_shows(game, seat):
    with log_of(campaign(game), seat) as log:
        for until in range(20, log.head, 40):
            lines, after = [], 0
            while after is not None:
                results = search(log, Query(after=after, until=until))
                lines, after = lines + results.lines, results.next
            shown = CurrentLog(log, 0, until).lines()
            assert sorted((line.seq, line.said) for line in lines) == [(line.seq, line.said) for line in shown]


@pytest.mark.parametrize("seat", [GM, WATCHER])
def test_a_roll_revealed_after_the_range_searched_is_found_in_it(seat):
    table = Table()
    seq = table.do(GM, Say("S2D6 trap"))[0].seq
    table.do(GM, RevealEntry(seq))
    assert found(table, seat, q="trap", until=seq + 1) == found(table, seat, q="trap") == ["S2D6 trap"]


@pytest.mark.parametrize("game", PACKAGES)
@pytest.mark.parametrize("seat", [GM, WATCHER])
def test_page_by_page_it_finds_every_current_line_once(game, seat, monkeypatch):
    monkeypatch.setattr(searching, "MAX_SCANNED", 130)
    with log_of(campaign(game), seat) as log:
        lines, after = [], 0
        while after is not None:
            results = search(log, Query(after=after))
            lines, after = lines + results.lines, results.next
        assert sorted(lines, key=lambda line: line.seq) == list(CurrentLog(log, 0, log.head).lines())


def test_a_query_string_is_read_or_refused():
    assert read_query({"q": "12", "kind": "", "after": "7"}) == Query(q="12", after=7)
    for fields in {"kind": "song"}, {"after": "-1"}, {"until": "9" * 5000}, {"q": "x" * 201}:
        with refused("malformed"):
            read_query(fields)


@pytest.mark.parametrize("seat", [GM, BEN, WATCHER])
def test_going_backwards_finds_each_current_line_of_a_tab_once(seat, monkeypatch):
    monkeypatch.setattr(searching, "MAX_SCANNED", 7)
    monkeypatch.setattr(searching, "MAX_LINES", 3)
    with log_of(table_with_tabs(), seat) as log:
        current = list(CurrentLog(log, 0, log.head).lines())
        for tab in None, "main", "info", "gm":
            lines, until = [], log.head
            while until is not None:
                results = search(log, Query(tab=tab, until=until, backwards=True))
                lines, until = lines + results.lines, results.next
            assert lines[::-1] == [line for line in current if tab in (None, line.tab)]
        assert {line.tab for line in current} >= {"main", "info"}


def table_with_tabs():
    table = Table()
    for tab in "info", "main", "gm":
        whisper = () if tab == "gm" else (AKI,)
        for text in "words", "2D6", "S2D6":
            table.do(GM, Say(text, tab=tab))
            table.do(GM, Say(text, tab=tab, whisper=whisper))
            table.do(GM, RevealEntry(table.do(GM, Say(text, tab=tab, whisper=whisper))[0].seq))
        table.do(GM, AmendMessage(table.do(GM, Say("a typo", tab=tab))[0].seq, "a word"))
        table.do(GM, RetractMessage(table.do(GM, Say("a slip", tab=tab))[0].seq))
    return table
