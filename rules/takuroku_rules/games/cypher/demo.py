"""A raid on a barrow: luck, a random check, a spell redone after it was resisted, a duel, and a death avoided."""

from collections.abc import Iterator

from takuroku_rules.games.cypher.checks import Attempt, Purchase, Trial
from takuroku_rules.games.cypher.commands.attempts import DrawLuck, RollCheck, UseAgain
from takuroku_rules.games.cypher.commands.calls import CallCheck, CallContest, CallLuck, CallSpellResistance, Contestant
from takuroku_rules.games.cypher.commands.growth import AgreePurchase, Award, RequestSkill
from takuroku_rules.games.cypher.commands.miracles import AvoidDeath, DealDamage, DeclareFall, UseHeroism, Wake
from takuroku_rules.games.cypher.rules import Mode
from takuroku_rules.outcome import Outcome
from takuroku_rules.scene import Actor, Cue, Stage
from takuroku_rules.sheet import Resource, Sheet
from takuroku_rules.table.characters import CreateCharacter, TakeReadyMade
from takuroku_rules.table.rounds import EndCombat, NextRound, StartCombat
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.talk import Say

_WIGHT = Sheet({"level": 3, "agility": 2, "mental": 5}, {"skills": {"Dodge": {"level": 3}}}, {"HP": Resource(30, 30)})


def scene(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("aki", TakeReadyMade("sellsword", stage.language))
    yield Cue("ben", TakeReadyMade("sorcerer", stage.language))
    yield Cue("gm", CreateCharacter(words("塚の王", "Barrow King"), _WIGHT, hidden=True))
    brigitta, izren = stage.character("aki").id, stage.character("ben").id
    yield Cue("gm", StartSession(words("霧の塚", "The Barrow in the Mist")))
    yield _narrate(
        stage, "霧の奥に、石の扉で閉ざされた塚がある。", "Deep in the mist stands a barrow, shut with stone."
    )

    yield Cue("gm", CallLuck((izren,), 4, title=words("霧の晴れ間を待つ", "Hope for a break in the mist")))
    yield Cue("ben", DrawLuck(*_on_side(stage, "ben")))
    if _outcome(stage, "ben") == "failure":
        yield Cue("ben", UseAgain(*_on_side(stage, "ben")))
    yield Cue("gm", CallCheck((brigitta,), "Strength", 15, title=words("石の扉をこじ開ける", "Force the stone door")))
    yield _roll(stage, "aki", "1D10")

    yield _narrate(
        stage, "扉は内側から開いた。冠をかぶった骸が立ち上がる。", "It opens from within. A crowned corpse rises."
    )
    yield Cue("gm", StartCombat())
    yield from _spell(stage)
    yield from _duel(stage)
    yield Cue("gm", NextRound())

    yield _narrate(
        stage, "王の大剣が振り下ろされ、冷気が墓室を満たす。", "The king's blade falls, and frost fills the tomb."
    )
    yield Cue("gm", DealDamage((brigitta,), 30))
    yield Cue("gm", DeclareFall(brigitta, "death"))
    yield Cue("aki", AvoidDeath(brigitta))
    yield Cue("gm", DealDamage((brigitta, izren), 6, area=True))
    yield Cue("ben", Say(words("2D10H+6>=12 天井を崩す", "2D10H+6>=12 Bring the roof down"), character=izren))
    yield _narrate(
        stage, "土煙にまぎれて、イズレンは仲間を引きずり出した。", "In the dust, Izren drags his friend out."
    )
    yield Cue("gm", EndCombat())
    yield Cue("gm", Wake(brigitta))

    yield Cue("gm", Award((brigitta, izren), 40, 2, words("生還", "Came back alive")))
    yield Cue("aki", RequestSkill(brigitta, "Dodge", 2))
    yield Cue("gm", AgreePurchase(stage.open_checks(Purchase)[-1].id, 0))
    yield Cue("gm", EndSession())


def _spell(stage: Stage) -> Iterator[Cue]:
    """Izren casts, and uses Again if the king resists."""
    title = stage.words("金縛りの呪文", "A spell of binding")
    yield Cue("gm", CallCheck((stage.character("ben").id,), "Sorcery", title=title))
    yield _roll(stage, "ben")
    casting = _latest(stage, "ben")[1].result
    if casting and casting.outcome != "fumble":
        yield Cue("gm", CallSpellResistance((stage.character("gm").id,), casting.roll, title=title))
        yield _roll(stage, "gm")
        if _outcome(stage, "gm") != "success":
            return
    yield Cue("ben", UseAgain(*_on_side(stage, "ben")))


def _duel(stage: Stage) -> Iterator[Cue]:
    """Brigitta strikes with Heroism, and uses Again if the king dodges."""
    brigitta, king = stage.character("aki").id, stage.character("gm").id
    yield Cue("gm", Award((brigitta,), skill_points=1, reason=stage.words("勇敢な突撃", "A brave charge")))
    yield Cue("aki", UseHeroism(brigitta))
    sides = Contestant(brigitta, "Sword"), Contestant(king, "Dodge", passive=True)
    yield Cue("gm", CallContest(sides, title=stage.words("王に斬りかかる", "Strike at the king")))
    yield _roll(stage, "aki")
    yield _roll(stage, "gm")
    if brigitta not in _latest(stage, "aki")[0].winners:
        yield Cue("aki", UseAgain(*_on_side(stage, "aki")))


def _latest(stage: Stage, actor: Actor) -> tuple[Trial, Attempt]:
    character = stage.character(actor).id
    check = [check for check in stage.open_checks(Trial) if character in check.characters()][-1]
    return check, check.side(character)


def _outcome(stage: Stage, actor: Actor) -> Outcome | None:
    result = _latest(stage, actor)[1].result
    return result.outcome if result else None


def _on_side(stage: Stage, actor: Actor) -> tuple[int, str, int]:
    check, side = _latest(stage, actor)
    return check.id, side.character, side.revision


def _roll(stage: Stage, actor: Actor, mode: Mode = "2D10H") -> Cue:
    return Cue(actor, RollCheck(*_on_side(stage, actor), mode))


def _narrate(stage: Stage, ja: str, en: str) -> Cue:
    return Cue("gm", Say(stage.words(ja, en), narration=True))
