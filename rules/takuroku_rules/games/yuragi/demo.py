"""A drowned library: a typed task, a token, a temporary power, a reframing, a split, and cooperation with an art."""

from collections.abc import Iterator

from takuroku_rules.games.yuragi.checks import PowerCheck, PowerRequest
from takuroku_rules.games.yuragi.commands.discussion import (
    Answer,
    Ask,
    ProposeCooperation,
    ProposeReframing,
    ProposeSplit,
    Step,
)
from takuroku_rules.games.yuragi.commands.powers import LockChoice, RollCheck, RulePowers, SubmitPowers, Use
from takuroku_rules.games.yuragi.commands.tasks import Cooperate, Declare, Narrate, Part, Partner, Reframe, Split
from takuroku_rules.games.yuragi.commands.temporary import GrantRequest, RequestPower
from takuroku_rules.scene import Actor, Cue, Stage
from takuroku_rules.table.characters import TakeReadyMade
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.talk import Say


def scene(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("aki", TakeReadyMade("wordwitch", stage.language))
    yield Cue("ben", TakeReadyMade("bodyguard", stage.language))
    yield Cue("gm", StartSession(words("沈んだ書庫", "The Drowned Library")))
    opening = words(
        "潮が引き、百年ぶりに書庫の扉が現れた。", "The tide goes out, and bares a door unseen for a century."
    )
    yield Cue("gm", Say(opening, narration=True))
    for act in _door, _shelves, _ink, _keeper:
        yield from act(stage)
    yield Cue("ben", Say(words("2YG+2>=6 潮が戻る前に走る", "2YG+2>=6 Outrun the tide")))
    yield Cue("gm", EndSession())


def _door(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("gm", Say(words("錆びた扉を開ける：難易度5：上限2", "Open the rusted door: difficulty 5: cap 2")))
    arm = Use("Iron Arm", words("隙間に指をねじ込んで引く", "I work my fingers into the gap and pull"))
    instinct = Use("Bodyguard's Instinct", words("なんとなく開く気がする", "I have a feeling it will open"))
    yield from _submit(stage, "ben", arm, instinct, rejected=(instinct.power,))
    yield from _roll(stage, "ben", 1)
    yield _narrate(
        stage,
        words("扉は音もなく開いた。", "The door swings open without a sound."),
        words("扉は動かない。二人は割れた窓から這い込んだ。", "The door holds. You crawl in by a broken window."),
    )


def _shelves(stage: Stage) -> Iterator[Cue]:
    words, shiori = stage.words, stage.character("aki").id
    lantern = words("司書の遺した灯り", "The librarian's lantern")
    yield Cue("aki", RequestPower(shiori, lantern, words("入口に掛かっていたはず", "One must hang by the entrance")))
    yield Cue("gm", GrantRequest(stage.open_checks(PowerRequest)[-1].id))
    yield Cue("gm", Declare(14, 2, words("十万冊から一冊を探す", "Find one book among thousands"), (shiori,)))
    check = _check(stage)
    yield Cue("aki", Ask(check.id, words("ここの本は生きている？", "Are the books alive?")))
    yield Cue("gm", Answer(check.id, _request(stage), words("眠っているだけだ。", "They are only asleep.")))
    yield Cue("aki", ProposeReframing(check.id, words("探さずに、本に返事をさせる", "Why search? Let the book answer")))
    title = words("本の名を呼ぶ", "Call the book by name")
    yield Cue("gm", Reframe(check.id, check.revision, _request(stage), difficulty=8, title=title))
    yield from _submit(
        stage,
        "aki",
        Use("Binding Words", words("題名に力を込める", "I put weight into its title")),
        Use(lantern, words("主人の灯りで目を覚まさせる", "Its keeper's light will wake it")),
        bought=(
            Use(words("よく通る声", "A Carrying Voice"), words("奥の棚まで届かせる", "It reaches the far shelves")),
        ),
    )
    yield from _roll(stage, "aki", 1)
    yield _narrate(
        stage,
        words("一冊が棚から身を乗り出した。", "One volume leans out from its shelf."),
        words("十万冊が一斉に返事をした。", "Every book in the place answers at once."),
    )


def _ink(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("gm", Say(words("インクの川を渡る：10：2", "Cross the river of ink: 10: 2")))
    check = _check(stage)
    steps = words("書架を倒す", "Topple a bookcase"), words("その上を渡る", "Walk across it")
    yield Cue("ben", ProposeSplit(check.id, tuple(map(Step, steps))))
    yield Cue("gm", Split(check.id, check.revision, _request(stage), parts=tuple(Part(5, 2, step) for step in steps)))
    yield from _submit(
        stage,
        "ben",
        Use("Iron Arm", words("根元を殴る", "I punch out its base")),
        Use("Alley Brawling", words("足払いの要領で", "Like sweeping a leg")),
    )
    yield from _roll(stage, "ben", 1)
    yield _narrate(
        stage,
        words("見事な橋が架かった。", "It makes a fine bridge."),
        words("書架は斜めに傾いて止まった。", "It comes to rest at an ugly angle."),
        harder=7,
    )
    yield from _submit(
        stage,
        "aki",
        Use("Paper Familiar", words("先に足場を確かめさせる", "It tries each foothold first")),
        Use("Plausible Lies", words("ここは平地だと自分に言い聞かせる", "I tell myself that this is level ground")),
    )
    yield from _roll(stage, "aki", 1)
    yield _narrate(
        stage,
        words("靴も汚さず渡りきった。", "You cross with clean shoes."),
        words("腰までインクに浸かって渡った。", "You wade the last of it, waist-deep in ink."),
    )


def _keeper(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    shiori, go = stage.character("aki").id, stage.character("ben").id
    yield Cue("gm", Say(words("書庫の番人を倒す：15：2", "Bring down the keeper: 15: 2")))
    check = _check(stage)
    yield Cue("aki", ProposeCooperation(check.id, (shiori, go)))
    yield Cue("gm", Cooperate(check.id, check.revision, _request(stage), partners=(Partner(shiori, 2), Partner(go, 2))))
    yield from _submit(
        stage,
        "aki",
        Use("Old Myths", words("額の文字が弱点だと教える", "I tell him to aim for the word on its brow"), "Iron Arm"),
        Use("Binding Words", words("「止まれ」", "“Be still”")),
    )
    yield from _submit(
        stage,
        "ben",
        Use("Iron Arm", words("額を打ち抜く", "I drive my fist through its brow")),
        Use("Feels No Pain", words("反撃は受けて進む", "I walk through its blows")),
    )
    yield Cue("ben", LockChoice(check.id, go, _check(stage).side(go).revision, 1, "Hammerfall"))
    yield from _roll(stage, "aki", 1)
    yield _narrate(
        stage,
        words("番人は頁となって崩れ落ちた。", "The keeper comes apart into loose pages."),
        words("番人は倒れない。逃げるなら今だ。", "The keeper stands. It is time to run."),
    )


def _check(stage: Stage) -> PowerCheck:
    return stage.open_checks(PowerCheck)[-1]


def _request(stage: Stage) -> int:
    return _check(stage).discussion.requests[-1].id


def _submit(
    stage: Stage, actor: Actor, *uses: Use, bought: tuple[Use, ...] = (), rejected: tuple[str, ...] = ()
) -> Iterator[Cue]:
    check, character = _check(stage), stage.character(actor)
    seen = check.place_for(character.id, character.name).revision
    yield Cue(actor, SubmitPowers(check.id, character.id, seen, uses, bought))
    yield Cue("gm", RulePowers(check.id, character.id, _check(stage).side(character.id).revision, rejected))


def _roll(stage: Stage, actor: Actor, dice: int) -> Iterator[Cue]:
    check = _check(stage)
    yield Cue(actor, RollCheck(check.id, stage.character(actor).id, check.revision, dice))


def _narrate(stage: Stage, success: str, otherwise: str, harder: int | None = None) -> Cue:
    """`harder` is the next part's difficulty if this one did not succeed."""
    check = _check(stage)
    if check.result and check.result.outcome == "success":
        return Cue("gm", Narrate(check.id, success))
    return Cue("gm", Narrate(check.id, otherwise, harder))
