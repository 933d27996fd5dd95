"""A runaway train: a request, Hot Soul at full risk, both kinds of opposed roll, and a gift."""

from collections.abc import Iterator

from takuroku_rules import kit
from takuroku_rules.kit import Cue, Script

from .calls import CallCheck, CallEquals, CallOpposed
from .checks import SuccessCheck
from .commands import RollCheck
from .extras.hot_soul import AFTER_EFFECT, DESPAIR, DescribeAfterEffect, GiveHotSoul
from .extras.npc import DesignNpc
from .extras.requests import GrantRequest, Request, RequestCheck
from .rules import most_dice

_ACTORS: tuple[kit.Actor, ...] = ("aki", "ben", "gm")


def scene(stage: kit.Stage) -> Iterator[Cue]:
    script, words = Script(stage), stage.words
    villain = DesignNpc(words("仮面の男爵", "The Masked Baron"), "Observation", age=45)
    yield from script.begin(words("暴走する夜行列車", "The Runaway Night Express"), "inventor", "aeronaut", villain)
    ada, teppei, baron = everyone = script.ids(*_ACTORS)
    yield script.narrate(
        "機関士のいない夜行列車が、落ちた鉄橋へ向かって加速していく。",
        "With nobody on the footplate, the night express gathers speed towards a fallen bridge.",
    )
    sneak, dive = (
        words("男爵の背後を取る", "Get behind the Baron"),
        words("ブレーキの鍵に飛びつく", "Dive for the brake key"),
    )
    for call in (
        CallCheck((ada, teppei), "Acrobatics", title=words("屋根を伝って前へ", "Along the roofs")),
        CallOpposed(teppei, "Stealth", baron, "Observation", favoured="active", advantage=4, title=sneak),
        CallEquals(everyone, "Agility", difficulty="fairly_easy", title=dive),
    ):
        yield Cue("gm", call)
        while checks := stage.open_checks(SuccessCheck):
            yield script.use(_ACTORS[everyone.index(checks[0].due()[0].character)], RollCheck)

    yield script.say("aki", "この列車は、私が止める！", "I am stopping this train!")
    yield Cue("gm", kit.SetPoints(ada, 6, words("見事な啖呵", "a stirring speech")))
    yield Cue("aki", RequestCheck(ada, "Steam Engines", words("ボイラーを逆噴射", "Throw the engine into reverse")))
    yield Cue("gm", GrantRequest(stage.open_checks(Request)[0].id, difficulty="extreme"))
    yield script.use("aki", RollCheck, dice=most_dice(stage.character("aki").points))

    # If Ada despairs, Teppei brings her round. If not, it is she who inspires him.
    for effect in stage.state.effects_on(ada, AFTER_EFFECT):
        yield Cue("gm", DescribeAfterEffect(effect.id, words("触れた時計が逆に回る", "clocks run backwards near her")))
    if stage.state.effects_on(ada, DESPAIR):
        yield Cue("ben", GiveHotSoul(teppei, ada, stage.character("ben").points))
    else:
        yield Cue("aki", GiveHotSoul(ada, teppei, stage.character("aki").points))
    yield script.say("ben", "3SB+12@9 男爵の飛行船に跳び移る", "3SB+12@9 Leap for the Baron's airship")
    yield Cue("gm", kit.EndSession())
