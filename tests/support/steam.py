"""A table of 蒸気爆発野郎！ with two heroes and a hidden villain."""

from takuroku.testing import AKI, BEN, GM, Table
from takuroku_rules.games.steam.calls import CallCheck
from takuroku_rules.games.steam.commands import RollCheck


class SteamTable(Table):
    def __init__(self):
        super().__init__("steam")
        self.sydney = self.make(
            AKI, "Sydney", {"agility": 5, "intellect": 7}, points=3, skills={"Chemistry": {"level": 2}}
        )
        self.bea = self.make(BEN, "Bea", {"agility": 8}, skills={"Stealth": {"level": 3}})
        skills = {"Observation": {"level": 4}, "CANARY": {"level": 9}}
        self.baron = self.make(GM, "Baron", {"sensitivity": 6}, hidden=True, points=17, skills=skills)

    def open(self, call, masters=(3, 4)):
        """Returns the check's id."""
        return self.do(GM, call, masters)[0].thread

    def call(self, character=None, skill="Agility", masters=(3, 4), **terms):
        return self.open(CallCheck((character or self.sydney,), skill, **terms), masters)

    def side(self, check, character=None):
        return self.state.checks[check].side(character or self.sydney)

    def roll(self, check, *faces, character=None):
        """As the character's own player."""
        side = self.side(check, character)
        seat = self.state.characters[side.character].owner or GM
        return self.do(seat, RollCheck(check, side.character, side.revision, len(faces)), faces)

    def despair(self, character=None):
        """Returns the `seq` of the roll."""
        return self.roll(self.call(character), 1, 1, 6, character=character)[0].seq

    def effects(self, character=None):
        return {effect.kind: effect for effect in self.state.effects_on(character or self.sydney)}

    def offered(self, seat, check):
        return [action.label.en for action in self.view(seat).cards[check].actions]

    def last_words(self, seat=GM):
        return self.lines(seat)[-1].text.en
