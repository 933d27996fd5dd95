"""The tarot deck. A card is its place in `NAMES`, which for the major arcana is the number printed on it."""

from collections.abc import Collection

from msgspec import Struct

from takuroku_rules import kit
from takuroku_rules.kit import Text, listed

_MAJOR = (
    Text("愚者", "The Fool"),
    Text("魔術師", "The Magician"),
    Text("女教皇", "The High Priestess"),
    Text("女帝", "The Empress"),
    Text("皇帝", "The Emperor"),
    Text("教皇", "The Hierophant"),
    Text("恋人", "The Lovers"),
    Text("戦車", "The Chariot"),
    Text("力", "Fortitude"),  # Its older name, as Strength is an attribute.
    Text("隠者", "The Hermit"),
    Text("運命の輪", "Wheel of Fortune"),
    Text("正義", "Justice"),
    Text("吊るされた男", "The Hanged Man"),
    Text("死神", "Death"),
    Text("節制", "Temperance"),
    Text("悪魔", "The Devil"),
    Text("塔", "The Tower"),
    Text("星", "The Star"),
    Text("月", "The Moon"),
    Text("太陽", "The Sun"),
    Text("審判", "Judgement"),
    Text("世界", "The World"),
)
_SUITS = (Text("ワンド", "Wands"), Text("カップ", "Cups"), Text("ソード", "Swords"), Text("ペンタクル", "Pentacles"))
_RANKS = (
    Text("エース", "Ace"),
    *map(Text.of, range(2, 11)),
    Text("ペイジ", "Page"),
    Text("ナイト", "Knight"),
    Text("クイーン", "Queen"),
    Text("キング", "King"),
)
NAMES = (
    *_MAJOR,
    *(Text("{suit}の{rank}", "{rank} of {suit}").fill(suit=suit, rank=rank) for suit in _SUITS for rank in _RANKS),
)
CARDS = {name.en: card for card, name in enumerate(NAMES)}
MAJOR_ARCANA = len(_MAJOR)
FULL_DECK = len(NAMES)


def deck_size(house_rules: Collection[str]) -> int:
    return FULL_DECK if "full_deck" in house_rules else MAJOR_ARCANA


def draw(dice: kit.Dice, deck: int, count: int, without: Collection[int] = ()) -> tuple[int, ...]:
    """Each card is a die with a side for every card left, in the deck's order."""
    left = [card for card in range(deck) if card not in without]
    return tuple(left.pop(dice.roll(len(left)) - 1) for _ in range(count))


def named(cards: Collection[int]) -> Text:
    return listed(NAMES[card] for card in cards)


class Hand(Struct, frozen=True, omit_defaults=True):
    """A character's own cards."""

    cards: tuple[int, ...] = ()
    plus_one: int | None = None

    @property
    def held(self) -> tuple[int, ...]:
        return self.cards if self.plus_one is None else (*self.cards, self.plus_one)

    def row(self, drawn: Collection[int], deck: int) -> kit.DiceRow:
        def mark(card: int) -> kit.Mark:
            return "bad" if card == self.plus_one else "counted" if card in self.cards else "dropped"

        return kit.DiceRow(tuple(kit.Die(deck, card, mark(card), NAMES[card]) for card in drawn))
