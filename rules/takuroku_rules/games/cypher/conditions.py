"""The lasting states that Cypher's rules read. They are the table's effects, told apart by their kind."""

from typing import Literal

from takuroku_rules import kit
from takuroku_rules.kit import Text

from . import words

Condition = Literal["heroism", "dead", "unconscious", "spared", "unwakeable"]

LABELS: dict[Condition, Text] = {
    "heroism": words.HEROISM,
    "dead": Text("死亡", "Dead"),
    "unconscious": Text("気絶", "Unconscious"),
    "spared": Text("気絶（範囲攻撃を受けない）", "Unconscious, safe from area attacks"),
    "unwakeable": Text("この戦闘中は目覚めない", "Cannot wake in this combat"),
}
FALLEN: dict[words.Fall, Condition] = {"faint": "unconscious", "death": "dead"}
ASLEEP: tuple[Condition, ...] = ("unconscious", "spared")
DOWN: tuple[Condition, ...] = ("dead", *ASLEEP)


def condition_of(state: kit.State, character: str, *kinds: Condition) -> kit.Effect | None:
    return next((effect for effect in state.effects_on(character) if effect.kind in kinds), None)


def new_condition(seq: int, character: str, kind: Condition) -> kit.Effect:
    ends_with: Literal["combat"] | None = "combat" if kind == "unwakeable" else None
    return kit.Effect(id=seq, character=character, label=LABELS[kind], kind=kind, ends_with=ends_with)
