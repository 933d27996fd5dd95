"""A runaway train: a request, Hot Soul at full risk, both kinds of opposed roll, and a gift."""

from collections.abc import Iterator

from takuroku_rules.games.steam.calls import CallCheck, CallEquals, CallOpposed, GrantRequest, RequestCheck
from takuroku_rules.games.steam.checks import Request, SuccessCheck
from takuroku_rules.games.steam.commands import RollCheck
from takuroku_rules.games.steam.hot_soul import AFTER_EFFECT, DESPAIR, DescribeAfterEffect, GiveHotSoul
from takuroku_rules.games.steam.npc import DesignNpc
from takuroku_rules.games.steam.rules import PLAIN_DICE, most_dice
from takuroku_rules.scene import CAST, Actor, Cue, Stage
from takuroku_rules.table.characters import TakeReadyMade
from takuroku_rules.table.points import SetPoints
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.talk import Say


def scene(stage: Stage) -> Iterator[Cue]:
    words = stage.words
    yield Cue("aki", TakeReadyMade("inventor", stage.language))
    yield Cue("ben", TakeReadyMade("aeronaut", stage.language))
    yield Cue("gm", DesignNpc(words("仮面の男爵", "The Masked Baron"), "Observation", age=45))
    ada, teppei, baron = (stage.character(actor).id for actor in ("aki", "ben", "gm"))
    yield Cue("gm", StartSession(words("暴走する夜行列車", "The Runaway Night Express")))
    opening = words(
        "機関士のいない夜行列車が、落ちた鉄橋へ向かって加速していく。",
        "With nobody on the footplate, the night express gathers speed towards a fallen bridge.",
    )
    yield Cue("gm", Say(opening, narration=True))

    yield Cue("gm", CallCheck((ada, teppei), "Acrobatics", title=words("屋根を伝って前へ", "Along the roofs")))
    yield from _play_out(stage)

    title = words("男爵の背後を取る", "Get behind the Baron")
    yield Cue("gm", CallOpposed(teppei, "Stealth", baron, "Observation", favoured="active", advantage=4, title=title))
    yield from _play_out(stage)

    title = words("ブレーキの鍵に飛びつく", "Dive for the brake key")
    yield Cue("gm", CallEquals((ada, teppei, baron), "Agility", difficulty="fairly_easy", title=title))
    yield from _play_out(stage)

    yield Cue("aki", Say(words("この列車は、私が止める！", "I am stopping this train!"), character=ada))
    yield Cue("gm", SetPoints(ada, 6, words("見事な啖呵", "a stirring speech")))
    yield Cue("aki", RequestCheck(ada, "Steam Engines", words("ボイラーを逆噴射", "Throw the engine into reverse")))
    yield Cue("gm", GrantRequest(stage.open_checks(Request)[0].id, difficulty="extreme"))
    yield from _play_out(stage, all_out="aki")
    yield from _aftermath(stage)

    yield Cue(
        "ben", Say(words("3SB+12@9 男爵の飛行船に跳び移る", "3SB+12@9 Leap for the Baron's airship"), character=teppei)
    )
    yield Cue("gm", EndSession())


def _play_out(stage: Stage, all_out: Actor | None = None) -> Iterator[Cue]:
    actors = {stage.character(actor).id: actor for actor in CAST}
    while checks := stage.open_checks(SuccessCheck):
        side = checks[0].due()[0]
        actor = actors[side.character]
        dice = most_dice(stage.character(actor).points) if actor == all_out else PLAIN_DICE
        yield Cue(actor, RollCheck(checks[0].id, side.character, side.revision, dice))


def _aftermath(stage: Stage) -> Iterator[Cue]:
    """If Ada despairs, Teppei brings her round. If not, it is she who inspires him."""
    ada, teppei = stage.character("aki"), stage.character("ben")
    for effect in stage.state.effects_on(ada.id, AFTER_EFFECT):
        yield Cue(
            "gm", DescribeAfterEffect(effect.id, stage.words("触れた時計が逆に回る", "clocks run backwards near her"))
        )
    if stage.state.effects_on(ada.id, DESPAIR):
        yield Cue("ben", GiveHotSoul(teppei.id, ada.id, teppei.points))
    else:
        yield Cue("aki", GiveHotSoul(ada.id, teppei.id, ada.points))
