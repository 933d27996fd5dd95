"""A Cypher table with two adventurers and a hidden NPC."""

from takuroku.testing import AKI, BEN, GM, Table
from takuroku_rules.games.cypher.calls import CallCheck, CallContest, CallLuck, CallSpellResistance, Contestant
from takuroku_rules.games.cypher.commands import DrawLuck, RollCheck, UseAgain
from takuroku_rules.sheets.sheet import Resource


class CypherTable(Table):
    """Ada's Sword is +5, Bo's Sorcery +6 and Dodge +2, and the ogre's Dodge +5 and mental resistance +4."""

    def __init__(self):
        super().__init__("cypher")
        vitals = {"HP": Resource(10, 10), "MP": Resource(6, 6)}
        self.ada = self.make(
            AKI,
            "Ada",
            {"level": 3, "strength": 1, "dexterity": 3, "agility": 1, "physical": 4, "mental": 2},
            vitals,
            skills={"Sword": {"level": 2}},
            cards={"The Fool": {}, "The Magician": {}, "The High Priestess": {}},
        )
        self.bo = self.make(
            BEN,
            "Bo",
            {"level": 2, "intellect": 4, "agility": 2},
            vitals,
            skills={"Sorcery": {"level": 2}},
            cards={"The Fool": {}, "The Magician": {}, "The High Priestess": {}, "The Empress": {"plus_one": True}},
        )
        self.ogre = self.make(
            GM, "Ogre", {"agility": 2, "mental": 4}, {"HP": Resource(77)}, hidden=True, skills={"Dodge": {"level": 3}}
        )

    def call(self, character, using="Sword", target=12, **how):
        return self.do(GM, CallCheck((character,), using, target, **how))[0].thread

    def contest(self, *sides):
        """By default Ada strikes and the ogre dodges."""
        sides = sides or ((self.ada, "Sword"), (self.ogre, "Dodge", True))
        return self.do(GM, CallContest(tuple(Contestant(*side) for side in sides)))[0].thread

    def luck(self, character, count):
        return self.do(GM, CallLuck((character,), count))[0].thread

    def spell(self, dice, *against):
        """Bo casts. Returns his check and a resistance for each character."""
        cast = self.call(self.bo, "Sorcery", None)
        roll = self.roll(cast, self.bo, dice)[0]
        return cast, *(event.thread for event in self.do(GM, CallSpellResistance(against, roll.seq)))

    def on(self, check, character):
        return check, character, self.state.checks[check].side(character).revision

    def seat_of(self, character):
        return self.state.characters[character].owner or GM

    def roll(self, check, character, dice, mode="2D10H", **how):
        return self.do(self.seat_of(character), RollCheck(*self.on(check, character), mode), dice, **how)

    def draw(self, check, character, dice):
        return self.do(self.seat_of(character), DrawLuck(*self.on(check, character)), dice)

    def again(self, check, character, dice, **how):
        return self.do(self.seat_of(character), UseAgain(*self.on(check, character)), dice, **how)

    def odds(self, command):
        (forecast,) = self.forecast(self.seat_of(command.character), command)
        return forecast.odds.outcomes

    def sheet(self, character):
        return self.state.characters[character].sheet

    def vitals(self, character):
        return tuple(resource.value for resource in self.sheet(character).resources.values())

    def conditions(self, character):
        return {effect.kind or effect.label.en for effect in self.state.effects_on(character)}

    def offered(self, seat, check):
        return [action.label.en for action in self.view(seat).cards[check].actions]

    def told(self, seat=AKI, language="en"):
        return [line.text[language] for line in self.lines(seat) if line.text]
