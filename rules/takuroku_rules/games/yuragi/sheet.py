"""The Yuragi sheet, and what a character can bring to a check."""

from collections.abc import Iterator

from msgspec import Struct

from takuroku_rules import kit
from takuroku_rules.kit import Character, Fact, Text, Viewpoint, listed

from . import words
from .rules import Lasts

LAYOUT = kit.Layout(
    lists=(
        kit.Listing("powers", words.POWERS, (kit.Column("note", Text("メモ", "Note"), "text", ""),), earned=True),
        kit.Listing(
            "arts",
            Text("絶技", "Supreme arts"),
            (
                kit.Column("bonus", Text("ボーナス", "Bonus"), "number", 2, 0, 99),
                kit.Column("cost", Text("コスト", "Cost"), "number", 1, 0, 999),
                kit.Column("resource", Text("支払い元（空欄はトークン）", "Paid from (empty for tokens)"), "text", ""),
            ),
            earned=True,
        ),
    ),
    points=words.TOKENS,
    points_aliases=("トークン", "Tokens"),
    glossary=(*words.KNOWN_POWERS, *words.KNOWN_ARTS),
)
# A temporary power is an effect, whose kind says how long it lasts.
_LASTS: dict[str, Lasts] = {f"power_for_{lasts}": lasts for lasts in words.LASTS}


class Art(Struct, frozen=True, omit_defaults=True):
    name: str
    bonus: int
    cost: int
    resource: str = ""
    """The resource that pays for the art. Empty means Power Tokens."""

    def price(self) -> Text:
        if self.resource:
            return Text.of(f"{self.resource} {self.cost}")
        return Text("トークン{n}", "1 token" if self.cost == 1 else "{n} tokens").fill(n=self.cost)

    def words(self) -> Text:
        return Text("【{name}】+{bonus}", "{name} +{bonus}").fill(name=LAYOUT.term(self.name), bonus=self.bonus)

    def is_affordable(self, character: Character) -> bool:
        resource = character.sheet.resources.get(self.resource, kit.Resource())
        return not self.cost or (resource.value if self.resource else character.points) >= self.cost


class Grant(Struct, frozen=True, omit_defaults=True):
    """A temporary power that a character is to have."""

    character: str
    power: str
    lasts: Lasts
    until: str = ""

    def effect(self, seq: int) -> kit.Effect:
        return kit.Effect(
            id=seq,
            character=self.character,
            label=Text.of(self.power),
            kind=f"power_for_{self.lasts}",
            ends_with="session",
            until=self.until,
        )

    def words(self) -> Text:
        until = Text("終了条件：{until}", "until: {until}").fill(until=self.until)
        return words.bracketed(self.power) + kit.aside(until if self.until else words.LASTS[self.lasts])


def temporary_powers(state: kit.State, character: str) -> dict[int, Grant]:
    """The character's temporary powers by effect id, which is the `seq` of the grant."""
    effects = (effect for effect in state.effects_on(character) if effect.kind in _LASTS)
    return {effect.id: Grant(character, effect.label.en, _LASTS[effect.kind], effect.until) for effect in effects}


def held_powers(state: kit.State, character: Character) -> dict[str, bool]:
    """Each power's name, and whether it is temporary."""
    temporary = {grant.power: True for grant in temporary_powers(state, character.id).values()}
    return dict.fromkeys(character.sheet.rows("powers"), False) | temporary


def character_facts(view: Viewpoint, character: Character) -> Iterator[Fact]:
    if held := temporary_powers(view.state, character.id):
        yield Fact(Text("一時呪力", "Temporary powers"), listed(grant.words() for grant in held.values()))


def arts_of(character: Character) -> dict[str, Art]:
    resources = character.sheet.resources

    def purse(typed: str) -> str:
        return "" if LAYOUT.names_points(typed) else LAYOUT.find_name(typed, resources) or typed.strip()

    return {
        name: Art(name, int(row["bonus"]), int(row["cost"]), purse(str(row["resource"])))
        for name, row in character.sheet.rows("arts").items()
    }


def _sheet(powers: tuple[str, ...], art: Art, hp: int, mp: int) -> kit.Sheet:
    lists: dict[str, dict[str, kit.Row]] = {
        "powers": {power: {} for power in powers},
        "arts": {art.name: {"bonus": art.bonus, "cost": art.cost, "resource": art.resource}},
    }
    return kit.Sheet({}, lists, {"HP": kit.Resource(hp, hp), "MP": kit.Resource(mp, mp)})


_PALETTE = Text("1YG+4>=8 簡易判定\n:HP-1\n:MP+1", "1YG+4>=8 Quick check\n:HP-1\n:MP+1")
READY_MADE = (
    kit.ReadyMade(
        "bodyguard",
        Text("鉄輪ゴウ", "Go Kanawa"),
        Text("義手の用心棒。考えるより先に殴る。", "A bodyguard with an iron arm. Hits first and thinks later."),
        _sheet(
            ("Iron Arm", "Alley Brawling", "Feels No Pain", "Bodyguard's Instinct"),
            Art("Hammerfall", 4, 3, "HP"),
            14,
            4,
        ),
        "#b4532a",
        _PALETTE,
    ),
    kit.ReadyMade(
        "wordwitch",
        Text("綴木シオリ", "Shiori Tsuzuki"),
        Text("言葉で世界を言いくるめる呪文使い。", "A witch who talks the world into seeing things her way."),
        _sheet(("Binding Words", "Old Myths", "Paper Familiar", "Plausible Lies"), Art("True Name", 3, 3, "MP"), 8, 9),
        "#5b5bd6",
        _PALETTE,
    ),
    kit.ReadyMade(
        "thief",
        Text("ネム", "Nemu"),
        Text("影を渡る盗賊。開かない扉を知らない。", "A thief who steps between shadows. No door stays shut for long."),
        _sheet(("Lockpicking", "Shadow Step", "Friends in Low Places", "Acrobatics"), Art("Mist Passage", 5, 1), 10, 6),
        "#2f7d8c",
        _PALETTE,
    ),
    kit.ReadyMade(
        "tinkerer",
        Text("イルゼ・カンナギ", "Ilse Kannagi"),
        Text(
            "呪具の修理屋。直すのも壊すのも得意。", "A mender of charms. As good at breaking things as at fixing them."
        ),
        _sheet(
            ("Charm Tinkering", "Scrying Lenses", "Homemade Charges", "First Aid"), Art("Overdrive", 2, 2, "MP"), 9, 8
        ),
        "#a8447c",
        _PALETTE,
    ),
)
