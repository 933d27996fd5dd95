"""Two tables at which bots play the same commands with the same dice, but for one thing that the GM later rules on.

It knows nothing of how rulings work. It reads sheets, and keeps the entries' numbers level with idle chat, so that a
command means the same at both tables.
"""

from collections import Counter
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from takuroku.testing import AKI, BEN, GM, Bot, Table, plain
from takuroku.trust.expectation import offered_in
from takuroku_events.refusal import Refusal
from takuroku_projections.views.game_view import game_view
from takuroku_rules.core.context import Inputs
from takuroku_rules.table.decide import decide

NOT_PLAYED = {"void", "correct", "challenge", "remove_character", "give_character", "show_character", "design_npc"}
NOT_PLAYED |= {"duplicate_character"}
"""A copy starts with the numbers of that moment, as if they were typed in, so no void reaches it."""
TYPED = [":HP-1D6", ":HP+1D6", ":HP-5", ":HP=1D6", ":HP=9", ":HP-1D6+1", "2D6>=7"]
THEMES = [
    (),
    ("call_check", "call_spell_resistance", "use_again", "next_round"),
    ("request_skill", "agree_purchase", "award"),
    ("use_heroism", "next_round", "end_combat", "start_combat", "deal_damage", "declare_fall"),
    ("declare", "split", "narrate"),
    ("grant_power", "declare", "end_session", "start_session"),
    ("give_hot_soul", "set_points", "refresh_drama_points", "spend_drama_point"),
]
"""Each game leans to one, so that short games come to things that are built on each other."""


class SeededDice:
    """Low faces come often, so that fumbles and Despair do."""

    def __init__(self, seed):
        self.random, self.drawn = Random(seed), []

    def roll(self, sides):
        self.drawn.append((sides, 1 if self.random.random() < 0.1 else self.random.randint(1, sides)))
        return self.drawn[-1][1]


def tried(table, seat, fields, seed):
    """The events and the faces that the command would give. It raises the refusal, and changes nothing."""
    command, dice = table.game.vocabulary.command(fields), SeededDice(seed)
    inputs = Inputs(table.head + 1, "", dice, table.cited(command))
    return decide(table.game, table.knowledge, seat, command, inputs), [face for _, face in dice.drawn]


def tag(event):
    return event.__struct_config__.tag


def sheets(table, debts=()):
    """With so many points taken off as `debts` has for each character."""
    characters = table.state.characters.values()
    return {
        "points": {c.id: c.points - dict(debts).get(c.id, 0) for c in characters},
        "sheets": {
            c.id: (c.sheet.numbers, c.sheet.resources, {k: v for k, v in c.sheet.lists.items() if v})
            for c in characters
        },
        "effects": Counter((e.character, e.label, e.kind, e.expires) for e in table.state.effects.values()),
    }


class Twins:
    def __init__(self, game, seed):
        self.random = Random(seed)
        self.ruled, self.twin = Table(game, seed), Table(game, seed)
        self.debts = Counter()
        """Points that the twin's characters were lent, to afford what only the ruled table's could."""
        self.rolls_on_loan = []
        """The rolls whose extra dice only lent points allowed."""
        known = self.ruled.game.vocabulary.commands
        self.theme = self.random.choice([theme for theme in THEMES if not theme or known.keys() & theme[:2]])
        view = plain(game_view(self.ruled.game))
        self._bots = {seat: Bot(self.random, view, seat) for seat in (GM, AKI, BEN)}
        for seat, ready in zip((AKI, BEN, GM), view["ready_made"] * 2, strict=False):
            self.both(seat, {"type": "take_ready_made", "key": ready["key"]})
        for character in self.ruled.state.characters:
            self.both(GM, {"type": "set_resource", "character": character, "label": "HP", "resource": {"value": 12}})
        self.both(GM, {"type": "start_session"})

    def offered(self, kind):
        """A move of that kind, on the latest check if on any, filled in by a bot, or None if no seat can make one."""
        for seat in self.random.sample((GM, AKI, BEN), 3) * 3:
            view = plain(self.ruled.view(seat))
            actions = [a for a in (*offered_in(view), *view["clock_actions"]) if a["command"]["type"] == kind]
            latest = max((action["command"].get("check", 0) for action in actions), default=0)
            if actions := [action for action in actions if action["command"].get("check", 0) == latest]:
                fields, seed = self._any(actions), self.random.random()
                with suppress(Refusal):
                    return seat, fields, seed, tried(self.ruled, seat, fields, seed)[0]
        return None

    def move(self, hurry=()):
        """A command that the ruled table accepts, with its events there. The checks in `hurry` are played on first."""
        while True:
            seat = self.random.choice((GM, GM, AKI, BEN))
            fields, seed = self._press(seat, hurry), self.random.random()
            if fields["type"] not in NOT_PLAYED:
                try:
                    return seat, fields, seed, tried(self.ruled, seat, fields, seed)[0]
                except Refusal:
                    continue

    def _press(self, seat, hurry):
        view, bot, chance = plain(self.ruled.view(seat)), self._bots[seat], self.random.random()
        own = [shown for shown in view["characters"].values() if shown.get("editable")]
        on_cards = [action for card in view["cards"].values() for action in card.get("actions", ())]
        on_board = [*view["actions"].values(), *view["attacks"].values()]
        leading = [action for action in on_cards if not action.get("rare")]
        urgent = [action for action in leading if action["command"].get("check") in hurry]
        if urgent and chance < 0.5:
            return bot.press(urgent)
        offered = [*on_cards, *on_board, *view["clock_actions"], *view["session_actions"], *own[0]["actions"].values()]
        themed = [action for action in offered if action["command"]["type"] in self.theme]
        if themed and len(view["cards"]) < 5 and self.random.random() < 0.35:
            action = self.random.choice(themed)
            # As the form starts, which is the latest spell or the same skill again.
            return self._any([action]) if self.random.random() < 0.3 else self._as_offered(action)
        if on_cards and chance < 0.65:
            return bot.press(leading if leading and chance < 0.55 else on_cards)
        if on_board and chance < 0.78 and len(view["cards"]) < 4:
            return self.random.choice([bot.press, bot.press, self._any])(on_board)
        if chance < 0.90:
            return bot.press(list(self.random.choice(own)["actions"].values()))
        if chance < 0.95 and seat == GM:
            return self._any([*view["clock_actions"], *view["session_actions"]])
        return {
            "type": "say",
            "text": self.random.choice(TYPED),
            "character": self.random.choice(own)["character"]["id"],
        }

    def _as_offered(self, action):
        blank = [
            field for field in action.get("fields", ()) if field.get("default") == "" and not field.get("optional")
        ]
        return action["command"] | self._bots[GM].answers(blank)

    def _any(self, actions):
        return self._bots[GM].press([self.random.choice(actions)])

    def ruled_only(self, seat, fields, seed=0):
        events = self.ruled.do(seat, fields, tried(self.ruled, seat, fields, seed)[1])
        self._level()
        return events

    def both(self, seat, fields, seed=0, twin_seed=None):
        """The ruled table's events. None, and nothing is played, if the twin cannot follow."""
        events, faces = tried(self.ruled, seat, fields, seed)
        self.twin_refusal = None
        loan, settings = self._loan(events), self._sets(self.ruled, fields, events)
        mirrored = self._as_seen_at_the_twin(fields, loan)
        twin = self._with_loan(loan)
        try:
            theirs, twin_faces = tried(twin, seat, mirrored, seed if twin_seed is None else twin_seed)
        except Refusal as refusal:
            self.twin_refusal = refusal.code
            if refusal.code != "no_change" or not settings:
                return None
            theirs, twin_faces = [], faces
        is_level = (twin_seed is not None or faces == twin_faces) and self._openings(events) == self._openings(theirs)
        if not is_level:
            return None
        self.twin = twin
        if fields["type"] == "roll_check" and hasattr(events[0].terms, "dice"):
            hot_soul = twin.points(fields["character"]) - self.debts[fields["character"]]
            if events[0].terms.dice > 2 + max(0, hot_soul):
                self.rolls_on_loan.append(events[0].seq)
        self.debts.update(loan)
        for character in self.ruled.state.characters.values() if fields["type"] == "refresh_drama_points" else ():
            # Points above the maximum are left alone, but the twin's own are still raised to it.
            full, lent = character.sheet.numbers["drama"], twin.points(character.id)
            if character.owner and character.points > full:
                self.debts[character.id] = max(full, lent) - max(full, lent - self.debts[character.id])
        if theirs:
            twin.do(seat, mirrored, twin_faces)
        events = self.ruled.do(seat, fields, faces)
        for character, what in settings:
            if what == "points":
                # From here on the number is the same at both tables, whatever came before.
                self.debts[character] = twin.points(character) - self.ruled.points(character)
        self._level()
        return events

    def _loan(self, events):
        spends = [event for event in events if tag(event) == "table.points_changed" and event.spent]
        needs = Counter()
        for spend in spends:
            needs[spend.character] += spend.before - spend.after
        short = {character: need - self.twin.points(character) for character, need in needs.items()}
        # A loan would lift Despair.
        return {c: n for c, n in short.items() if n > 0 and not self.twin.state.effects_on(c, "despair")}

    def _with_loan(self, loan):
        """Written straight into the state, as it must take no entry."""
        if not loan:
            return self.twin
        twin = object.__new__(Table)
        vars(twin).update(vars(self.twin))
        state = twin.state
        for character, points in loan.items():
            lent = state.characters[character]
            state = state.with_character(replace(lent, points=lent.points + points))
        twin.knowledge = replace(twin.knowledge, public=state)
        return twin

    def _as_seen_at_the_twin(self, fields, loan):
        if fields["type"] != "give_hot_soul":
            return fields
        return fields | {"seen": self.twin.points(fields["giver"]) + loan.get(fields["giver"], 0)}

    def _openings(self, events):
        """The ids that the events give out, which later commands will name."""
        started = (event for event in events if hasattr(event, "start"))
        return [event.thread for event in started]

    def _sets(self, table, fields, events):
        """The numbers that the command sets outright, whether or not they change. Ask before it is played."""
        character = fields.get("character")
        if fields["type"] == "refresh_drama_points":
            players = (c for c in table.state.characters.values() if c.owner)
            return {(c.id, "points") for c in players if c.points <= c.sheet.numbers["drama"]}
        if fields["type"] == "set_points" or any(getattr(getattr(e, "reading", None), "despair", 0) for e in events):
            return {(character, "points")}
        if fields["type"] == "set_resource" or fields.get("text", "").startswith(":HP="):
            return {(character, "HP")}
        return set()

    def _level(self):
        for table in self.ruled, self.twin:
            while table.head < max(self.ruled.head, self.twin.head):
                table.do(AKI, {"type": "say", "text": "hm"})


def results(table):
    """Each roll's result as its reader is told it now, and each open card's."""
    now = {}
    for line in table.lines(AKI):
        if line.kind == "roll":
            now[line.seq] = line.total, line.outcome
        for change in line.changes:
            if change.how in ("corrected", "rejudged"):
                now[change.seq] = change.total, change.outcome
            elif change.how in ("voided", "redone"):
                now.pop(change.seq, None)
    return now


def winners(table):
    """By thread: who came out on top in the latest verdict."""
    found = {}
    for event in table.events:
        if tag(event).endswith(("_decided", "_ranked")):
            places = sorted((place.rank, place.character) for place in getattr(event, "places", ()))
            found[event.thread] = getattr(event, "winner", None), getattr(event, "active_wins", None), places
    return found
