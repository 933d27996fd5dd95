"""A fight at a table in memory, played through the buttons that each seat is offered."""

import io
import json

from takuroku.testing import AKI, BEN, GM, Table
from takuroku.testing.bots import plain
from takuroku_projections.verification import verify_archive

HEALTH = {"cthulhutech": "Vitality"}
SECRET_HEALTH = 7717
HEROES = "//bonus=3\n2D6+{bonus} Attack\n2D6+1 Dodge\n1D8+2 Damage"


class Fight(Table):
    """Aki's hero and Ben's healer face a ghoul, which is on stage with hidden numbers."""

    def __init__(self, game="plain", seed=0, *, might=2, place="stage"):
        super().__init__(game, seed)
        self.health = HEALTH.get(game, "HP")
        self.hero, self.healer = self.add("Hero", 20, owner=AKI), self.add("Healer", 20, owner=BEN)
        self.ghoul = self.add("Ghoul", SECRET_HEALTH + might, might, hidden=True)
        self.do(GM, {"type": "place_character", "character": self.ghoul, "place": place})
        self.do(GM, {"type": "start_combat"})

    def add(self, name, health, might=2, **more):
        """`might` sets every skill and attribute, and the bonus in the palette."""
        layout = self.game.layout
        sheet = {"resources": {self.health: {"value": health, "max": health}}}
        sheet["numbers"] = {number.key: might for number in layout.numbers if not (number.gm_only or number.earned)}
        if any(listing.key == "skills" for listing in layout.lists):
            skills = ("Bite" if more.get("hidden") else self.game.attacks.skills[0], self.game.attacks.defence)
            sheet["lists"] = {"skills": {skill: {"level": might} for skill in skills}}
        palette = HEROES.replace("=3", f"={might}")
        (made,) = self.do(GM, {"type": "create_character", "name": name, "sheet": sheet, "palette": palette} | more)
        return made.character.id

    def offered(self, seat):
        view = plain(self.view(seat))
        on_cards = [action for card in view["cards"].values() for action in card.get("actions", ())]
        return [*on_cards, *view["actions"].values(), *view["attacks"].values()]

    def press(self, seat, label, dice=None, **answers):
        """The button whose label begins so. Returns the `seq` of the command's first entry."""
        action = next((a for a in self.offered(seat) if a["label"]["en"].startswith(label)), None)
        assert action, [a["label"]["en"] for a in self.offered(seat)]
        return self.do(seat, action["command"] | answers, dice, fair=bool(dice))[0].seq

    def say(self, seat, text, dice=None, **more):
        return self.do(seat, {"type": "say", "text": text} | more, dice, fair=bool(dice))[0].seq

    def value(self, character):
        return self.state.characters[character].sheet.resources[self.health].value

    def texts(self, seat):
        return [line.text.en for line in self.lines(seat) if line.text]

    def seen_by(self, seat):
        """All that the seat is sent, and the odds of its buttons. Hashes and dice secrets are left out."""
        bodies = [entry.body and json.loads(entry.body) for entry in self.entries(seat)]
        bodies = [body and {k: v for k, v in body.items() if k not in ("commit", "draw")} for body in bodies]
        commands = [self.game.vocabulary.command(a["command"]) for a in self.offered(seat) if a.get("forecasts")]
        odds = [repr(self.forecast(seat, command)) for command in commands]
        return json.dumps([plain(self.view(seat)), plain(self.lines(seat)), bodies, odds], ensure_ascii=False)

    def assert_verifies(self):
        for seat in GM, AKI:
            report = verify_archive(io.BytesIO(self.archive(seat)))
            assert report.ok, report.findings
