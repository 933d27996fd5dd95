"""What the table's own events for points, resources and effects cannot tell of miracles and falls."""

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import Line
from takuroku_rules.event import CharacterEvent, Events
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.checks import Brink
from takuroku_rules.games.cypher.rules import HEROISM_ROUNDS
from takuroku_rules.table.checks import CheckOpened
from takuroku_rules.table.effects import EffectStarted, start_effect
from takuroku_rules.table.notices import sheet_line
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class HeroismRestarted(EffectStarted, frozen=True, kw_only=True, tag="cypher.heroism_restarted"):
    """The effect keeps its id, so whatever depends on it goes on too."""

    former_expiry: int

    def line(self, view: Viewpoint) -> Line:
        text = Text("[ {name} ] ヒロイズムは残り{n}ラウンドに戻ります", "[ {name} ] Heroism has {n} rounds left again")
        return sheet_line(self.character, text, name=self.name, n=HEROISM_ROUNDS)

    def undo(self, turn: Turn) -> Events:
        if self.former_expiry <= turn.state.clock.elapsed:
            yield from super().undo(turn)
        elif turn.state.effects.get(self.effect.id) == self.effect:
            yield start_effect(turn, replace(self.effect, expires=self.former_expiry))


class BrinkReached(CheckOpened, frozen=True, kw_only=True, tag="cypher.brink_reached"):
    character: str
    name: str
    fall: words.Fall

    def start(self) -> Brink:
        return Brink(id=self.thread, character=self.character, name=self.name, fall=self.fall)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}は今なら{miracle}を使えます。", "{miracle} can still save {name}.")
        miracle = words.AVOIDANCES[self.fall]
        return Line(kind="check", character=self.character, text=text.fill(name=self.name, miracle=miracle))


class AreaAttackMissed(CharacterEvent, frozen=True, kw_only=True, tag="cypher.area_attack_missed"):
    amount: int

    def line(self, view: Viewpoint) -> Line:
        text = Text(
            "[ {name} ] 死亡回避中のため、範囲攻撃の{amount}点を受けません",
            "[ {name} ] Spared the area attack's {amount} damage by Death avoidance",
        )
        return sheet_line(self.character, text, name=self.name, amount=self.amount)


class Woken(CharacterEvent, frozen=True, kw_only=True, tag="cypher.woken"):
    hot_blooded: bool = False
    """The GM sets aside the rule that nothing wakes them in this combat."""

    def line(self, view: Viewpoint) -> Line:
        text = Text("[ {name} ] 目を覚まします", "[ {name} ] Wakes up")
        if self.hot_blooded:
            text += Text("（GMの裁定：熱血戦闘）", " (the GM's ruling: hot-blooded combat)")
        return sheet_line(self.character, text, name=self.name)
