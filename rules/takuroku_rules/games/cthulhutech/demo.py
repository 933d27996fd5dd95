"""A night at a cult's warehouse: tests, Drama Points before and after the roll, and a contest with a hidden guard."""

from collections.abc import Iterator

from takuroku_rules import kit
from takuroku_rules.kit import Cue, Script

from .calls import CallContest, CallTest
from .commands import AcceptTest, RollTest
from .extras.drama_points import Pass, SpendDramaPoint


def scene(stage: kit.Stage) -> Iterator[Cue]:
    script, words, steps = Script(stage), stage.words, (RollTest, SpendDramaPoint, AcceptTest)
    sheet = kit.Sheet({"perception": 6}, {"skills": {"Observation": {"level": 3}}})
    guard = kit.CreateCharacter(words("見張り", "Lookout"), sheet, hidden=True)
    yield from script.begin(words("港の倉庫", "The Warehouse on the Docks"), "investigator", "soldier", guard)
    rei, dominic, lookout = script.ids("aki", "ben", "gm")
    yield script.narrate(
        "雨の埠頭。閉鎖されたはずの倉庫に灯りが見える。",
        "Rain on the docks. There is a light in a warehouse that was shut years ago.",
    )
    title = words("倉庫の持ち主を洗う", "Trace the owner")
    yield Cue("gm", CallTest((rei,), "Research", "challenging", title, specialised=True))
    yield from script.play_out("aki", *steps)

    title = words("裏口から忍び込む", "Slip in at the back")
    yield Cue("gm", CallContest(dominic, "Stealth", lookout, "Observation", title, favoured="initiator", advantage=2))
    contest = script.check("gm").id
    yield Cue("aki", SpendDramaPoint(contest, lookout, 0, payer=rei, remove=True))
    yield from (Cue("aki", Pass(contest)), Cue("ben", Pass(contest)))
    yield from script.play_out("gm", *steps)
    yield from script.play_out("ben", *steps)

    yield script.say("gm", "S2D10 増援が来るまで", "S2D10 Until more of them come")
    yield script.narrate("水槽の中で、何かが目を開けた。", "In the tank, something opens its eyes.")
    yield Cue("gm", CallTest((rei, dominic), "Tenacity Feat", "average", words("恐怖に耐える", "Hold your nerve")))
    yield from script.play_out("aki", *steps)
    yield from script.play_out("ben", *steps)
    yield script.say("ben", "4D10+7>14 水槽を撃つ", "4D10+7>14 Shoot the tank")
    yield Cue("gm", kit.EndSession())
