"""A skirmish on a bridge, with nothing but free dice, palettes, resources and rounds."""

from collections.abc import Iterator

from takuroku_rules.core.scene import Cue, Stage
from takuroku_rules.sheets.sheet import Resource, Sheet
from takuroku_rules.table.characters.effects import AddEffect
from takuroku_rules.table.characters.roster import CreateCharacter, TakeReadyMade
from takuroku_rules.table.chat.reveals import OpenSecretRolls
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.rounds import EndCombat, NextRound, StartCombat
from takuroku_rules.table.sessions import EndSession, StartSession


def scene(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("aki", TakeReadyMade("fighter", stage.language))
    yield Cue("ben", TakeReadyMade("mage", stage.language))
    yield Cue("gm", CreateCharacter(words("トロール", "Troll"), Sheet(resources={"HP": Resource(24, 24)})))
    garo, lira, troll = (stage.character(actor).id for actor in ("aki", "ben", "gm"))
    yield Cue("gm", StartSession(words("橋の下の影", "Under the Bridge")))
    yield Cue("gm", Say(words("橋の下で何かが身じろぎした。", "Something stirs under the bridge."), narration=True))
    yield Cue("gm", Say(words("S2D6 不意打ち", "S2D6 Ambush")))
    yield Cue("gm", StartCombat())
    yield Cue("aki", Say(words("2D6+{命中}>=8 斬りかかる", "2D6+{hit}>=8 A swing of the sword"), character=garo))
    yield Cue("ben", Say(words("2D6+{魔力}>=9 火球", "2D6+{magic}>=9 Fireball"), character=lira))
    yield Cue("ben", Say(":MP-3", character=lira))
    yield Cue("gm", Say(":HP-3D6", character=troll))
    yield Cue("gm", AddEffect(troll, words("炎上", "Burning"), duration=1))
    yield Cue("gm", Say(words("choice[ガロ,リラ] 狙う相手", "choice[Garo,Lira] Its target"), character=troll))
    yield Cue("gm", NextRound())
    yield Cue("aki", Say(words("4D6KH3 渾身の一撃", "4D6KH3 With all his strength"), character=garo))
    yield Cue("gm", Say(words("トロールは川へ逃げ込んだ。", "The troll flees into the river."), narration=True))
    yield Cue("gm", EndCombat())
    yield Cue("gm", EndSession())
    yield Cue("gm", OpenSecretRolls(1))
