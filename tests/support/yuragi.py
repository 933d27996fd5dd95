"""A Yuragi table with two player characters and a hidden NPC, and its steps with `seen` filled in."""

from takuroku.testing import AKI, BEN, GM, Table
from takuroku_rules.games.yuragi.calls import Declare
from takuroku_rules.games.yuragi.commands import LockChoice, RollCheck, RulePowers, SubmitPowers, Use
from takuroku_rules.games.yuragi.extras.discussion import ProposeReframing
from takuroku_rules.games.yuragi.extras.restating import Cooperate, Partner, Reframe
from takuroku_rules.games.yuragi.sheet import temporary_powers
from takuroku_rules.sheets.sheet import Resource


def _uses(powers):
    return tuple(power if isinstance(power, Use) else Use(power, "with care") for power in powers)


class YuragiTable(Table):
    def __init__(self):
        super().__init__("yuragi")
        self.rin = self.make(
            AKI,
            "Rin",
            resources={"MP": Resource(4, 4)},
            powers={name: {} for name in ("Sword", "Speed", "Wit", "Luck", "Song")},
            arts={"Flash": {"bonus": 3, "cost": 3, "resource": "mp"}},
        )
        self.taro = self.make(
            BEN, "Taro", powers={"Fire": {}, "Oil": {}, "Rope": {}}, arts={"Blaze": {"bonus": 5, "cost": 1}}
        )
        self.spy = self.make(
            GM,
            "Spy",
            hidden=True,
            points=7777,
            powers={"Knife": {}, "CANARY": {}},
            arts={"Vanish": {"bonus": 1, "cost": 1}},
        )

    def check(self, check):
        return self.state.checks[check]

    def player(self, character):
        return self.state.characters[character].owner or GM

    def mp(self):
        return self.state.characters[self.rin].sheet.resources["MP"].value

    def temporary(self, character=None):
        return [grant.power for grant in temporary_powers(self.state, character or self.rin).values()]

    def declare(self, difficulty=8, cap=4, who=None):
        return self.do(GM, Declare(difficulty, cap, "Golem", (self.rin,) if who is None else who))[0].thread

    def on(self, check, who):
        return check, who, self.check(check).place_for(who, "").revision

    def submit(self, check, *powers, bought=(), who=None, seat=None):
        who = who or self.rin
        return self.do(seat or self.player(who), SubmitPowers(*self.on(check, who), _uses(powers), _uses(bought)))

    def rule(self, check, *rejected, who=None):
        return self.do(GM, RulePowers(*self.on(check, who or self.rin), rejected))

    def ready(self, check, *powers, who=None):
        self.submit(check, *powers, who=who)
        self.rule(check, who=who)
        return check

    def lock(self, check, dice=0, art=None, who=None):
        who = who or self.rin
        return self.do(self.player(who), LockChoice(*self.on(check, who), dice, art))

    def roll(self, check, *faces, dice=None, art=None, who=None, seat=None):
        who, dice = who or self.rin, len(faces) if dice is None else dice
        command = RollCheck(check, who, self.check(check).revision, dice, art)
        return self.do(seat or self.player(who), command, faces)[0]

    def propose(self, check, seat=AKI):
        return self.do(seat, ProposeReframing(check, "Another way"))[0].request.id

    def reframe(self, check, request=None, **terms):
        return self.do(GM, Reframe(check, self.check(check).revision, request, **terms))

    def together(self, difficulty=12, **caps):
        """A cooperative check, by default of Rin and Taro with a cap of 2 each."""
        check = self.declare(difficulty, 2)
        partners = tuple(Partner(getattr(self, who), cap) for who, cap in (caps or {"rin": 2, "taro": 2}).items())
        self.do(GM, Cooperate(check, 0, partners=partners))
        return check

    def seq_of(self, event):
        return self.events.index(event) + 1

    def buttons(self, seat, check):
        """What the card shows before anything is unfolded."""
        return {action.label.en: action for action in self.view(seat).cards[check].actions if not action.rare}
