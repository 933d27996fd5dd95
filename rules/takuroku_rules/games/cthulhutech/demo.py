"""A night at a cult's warehouse: tests, Drama Points before and after the roll, and a contest with a hidden guard."""

from collections.abc import Iterator

from takuroku_rules.games.cthulhutech.checks import SkillCheck
from takuroku_rules.games.cthulhutech.commands import AcceptTest, CallContest, CallTest, Pass, RollTest, SpendDramaPoint
from takuroku_rules.scene import Actor, Cue, Stage
from takuroku_rules.sheet import Sheet
from takuroku_rules.table.characters import CreateCharacter, TakeReadyMade
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.talk import Say

MOST_SPENT_ON_A_TEST = 2


def scene(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("aki", TakeReadyMade("investigator", stage.language))
    yield Cue("ben", TakeReadyMade("soldier", stage.language))
    yield Cue(
        "gm",
        CreateCharacter(
            words("見張り", "Lookout"), Sheet({"perception": 6}, {"skills": {"Observation": {"level": 3}}}), hidden=True
        ),
    )
    rei, dominic, lookout = (stage.character(actor).id for actor in ("aki", "ben", "gm"))
    yield Cue("gm", StartSession(words("港の倉庫", "The Warehouse on the Docks")))
    yield Cue(
        "gm",
        Say(
            words(
                "雨の埠頭。閉鎖されたはずの倉庫に灯りが見える。",
                "Rain on the docks. There is a light in a warehouse that was shut years ago.",
            ),
            narration=True,
        ),
    )

    yield Cue(
        "gm",
        CallTest((rei,), "Research", "challenging", words("倉庫の持ち主を洗う", "Trace the owner"), specialised=True),
    )
    yield from _play_out(stage, "aki")

    title = words("裏口から忍び込む", "Slip in at the back")
    yield Cue("gm", CallContest(dominic, "Stealth", lookout, "Observation", title, favoured="initiator", advantage=2))
    contest = stage.open_checks(SkillCheck)[-1].id
    yield Cue("aki", SpendDramaPoint(contest, lookout, 0, payer=rei, remove=True))
    yield Cue("aki", Pass(contest))
    yield Cue("ben", Pass(contest))
    yield from _play_out(stage, "gm")
    yield from _play_out(stage, "ben")

    yield Cue("gm", Say(words("S2D10 増援が来るまで", "S2D10 Until more of them come")))
    yield Cue(
        "gm", Say(words("水槽の中で、何かが目を開けた。", "In the tank, something opens its eyes."), narration=True)
    )
    yield Cue("gm", CallTest((rei, dominic), "Tenacity Feat", "average", words("恐怖に耐える", "Hold your nerve")))
    yield from _play_out(stage, "aki")
    yield from _play_out(stage, "ben")
    yield Cue("ben", Say(words("4D10+7>14 水槽を撃つ", "4D10+7>14 Shoot the tank"), character=dominic))
    yield Cue("gm", EndSession())


def _play_out(stage: Stage, actor: Actor) -> Iterator[Cue]:
    """Roll, spend a point or two on a miss, and accept."""
    character = stage.character(actor).id
    spent = 0
    while checks := [check for check in stage.open_checks(SkillCheck) if character in check.characters()]:
        side = checks[0].side(character)
        on_side = checks[0].id, character, side.revision
        if side.accepted:
            return
        if side.reading is None:
            yield Cue(actor, RollTest(*on_side))
        elif side.outcome in ("failure", "fumble") and spent < MOST_SPENT_ON_A_TEST:
            spent += 1
            yield Cue(actor, SpendDramaPoint(*on_side))
        else:
            yield Cue(actor, AcceptTest(*on_side))
