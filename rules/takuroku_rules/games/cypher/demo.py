"""A raid on a barrow: luck, a random check, a spell redone after it was resisted, a duel, and a death avoided."""

from collections.abc import Iterator

from takuroku_rules import kit
from takuroku_rules.kit import Cue, Script

from .calls import CallCheck, CallContest, CallLuck, CallSpellResistance, Contestant
from .commands import DrawLuck, LetStand, RollCheck, UseAgain
from .extras.falls import AvoidDeath, DealDamage, DeclareFall, Wake
from .extras.growth import Award
from .extras.heroism import UseHeroism
from .extras.purchases import AgreePurchase, Purchase, RequestSkill


def scene(stage: kit.Stage) -> Iterator[Cue]:
    script, words = Script(stage), stage.words
    numbers, vitals = {"level": 3, "agility": 2, "mental": 5}, {"HP": kit.Resource(30, 30)}
    sheet = kit.Sheet(numbers, {"skills": {"Dodge": {"level": 3}}}, vitals)
    king = kit.CreateCharacter(words("塚の王", "Barrow King"), sheet, hidden=True)
    yield from script.begin(words("霧の塚", "The Barrow in the Mist"), "sellsword", "sorcerer", king)
    brigitta, izren = script.ids("aki", "ben")
    yield script.narrate("霧の奥に、石の扉で閉ざされた塚がある。", "Deep in the mist stands a barrow, shut with stone.")

    yield Cue("gm", CallLuck((izren,), 4, title=words("霧の晴れ間を待つ", "Hope for a break in the mist")))
    yield from script.play_out("ben", DrawLuck, UseAgain, LetStand)
    yield Cue("gm", CallCheck((brigitta,), "Strength", 15, title=words("石の扉をこじ開ける", "Force the stone door")))
    yield script.use("aki", RollCheck, mode="1D10")

    yield script.narrate(
        "扉は内側から開いた。冠をかぶった骸が立ち上がる。", "It opens from within. A crowned corpse rises."
    )
    yield Cue("gm", kit.StartCombat())
    yield from _spell(script)
    yield from _duel(script)
    yield Cue("gm", kit.NextRound())

    yield script.narrate(
        "王の大剣が振り下ろされ、冷気が墓室を満たす。", "The king's blade falls, and frost fills the tomb."
    )
    yield Cue("gm", DealDamage((brigitta,), 30))
    yield Cue("gm", DeclareFall(brigitta, "death"))
    yield Cue("aki", AvoidDeath(brigitta))
    yield Cue("gm", DealDamage((brigitta, izren), 6, area=True))
    yield script.say("ben", "2D10H+6>=12 天井を崩す", "2D10H+6>=12 Bring the roof down")
    yield script.narrate("土煙にまぎれて、イズレンは仲間を引きずり出した。", "In the dust, Izren drags his friend out.")
    yield from (Cue("gm", kit.EndCombat()), Cue("gm", Wake(brigitta)))

    yield Cue("gm", Award((brigitta, izren), 40, 2, words("生還", "Came back alive")))
    yield Cue("aki", RequestSkill(brigitta, "Dodge", 2))
    yield Cue("gm", AgreePurchase(stage.open_checks(Purchase)[-1].id, 0))
    yield Cue("gm", kit.EndSession())


def _spell(script: Script) -> Iterator[Cue]:
    """Izren casts, and uses Again if the king resists."""
    title = script.words("金縛りの呪文", "A spell of binding")
    yield Cue("gm", CallCheck(script.ids("ben"), "Sorcery", title=title))
    yield script.use("ben", RollCheck)
    if not (casting := script.side("ben")).fumbled:
        yield Cue("gm", CallSpellResistance(script.ids("gm"), casting.result.roll, title=title))
        yield script.use("gm", RollCheck)
    if casting.fumbled or script.side("gm").outcome == "success":
        yield script.use("ben", UseAgain)


def _duel(script: Script) -> Iterator[Cue]:
    """Brigitta strikes with Heroism, and uses Again if the king dodges."""
    brigitta, king = script.ids("aki", "gm")
    yield Cue("gm", Award((brigitta,), skill_points=1, reason=script.words("勇敢な突撃", "A brave charge")))
    yield Cue("aki", UseHeroism(brigitta))
    sides = Contestant(brigitta, "Sword"), Contestant(king, "Dodge", passive=True)
    yield Cue("gm", CallContest(sides, title=script.words("王に斬りかかる", "Strike at the king")))
    yield script.use("aki", RollCheck)
    yield script.use("gm", RollCheck)
    if brigitta not in script.check("aki").winners:
        yield script.use("aki", UseAgain)
