from fractions import Fraction

from takuroku.testing import AKI, GM, Table, check_demo, check_random_play, refused, unreached_events


def test_luck_lowers_a_failed_roll_to_a_hard_success_and_then_it_cannot_be_pushed():
    table = Table("percentile")
    robin = table.make(AKI, "Robin", skills={"Climb": {"level": 60}})
    (called,) = table.do(GM, {"type": "call_check", "characters": [robin], "skill": "climb", "difficulty": 2})
    side = {"check": called.thread, "character": robin}
    assert called.entrants[0].terms.odds().outcomes["success"] == Fraction(29, 100)
    assert table.do(AKI, {"type": "roll_check", **side, "seen": 0}, [42])[0].outcome == "failure"
    table.do(AKI, {"type": "spend_luck", **side, "seen": 1, "points": 12}, [])
    assert (table.lines()[-2].grade.en, table.points(robin)) == ("Hard success", 38)
    with refused("out_of_turn"):
        table.do(AKI, {"type": "push", **side, "seen": 2})


def test_a_push_marks_the_first_roll_as_redone():
    table = Table("percentile")
    robin = table.make(AKI, "Robin", skills={"Climb": {"level": 60}})
    (called,) = table.do(GM, {"type": "call_check", "characters": [robin], "skill": "climb"})
    side = {"check": called.thread, "character": robin}
    first = table.do(AKI, {"type": "roll_check", **side, "seen": 0}, [80])[0]
    table.do(AKI, {"type": "push", **side, "seen": 1}, [42])
    assert [(change.seq, change.how) for change in table.lines()[-1].changes] == [(first.seq, "redone")]


def test_bots_reach_every_event_and_break_nothing():
    check_random_play("percentile")
    assert not unreached_events("percentile")
    check_demo("percentile")
