"""Seeded bots that know no game. They press what a seat's view offers and fill in its forms, as a person would."""

import contextlib
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import msgspec

from takuroku.testing.table import AKI, BEN, GM, WATCHER, Table
from takuroku_events.refusal import Refusal
from takuroku_projections.views.game_view import game_view
from takuroku_rules.core.command import Command
from takuroku_rules.core.event import Event

Json = dict[str, Any]

WORDS = ["the door", "月の光", "a <b>bold</b> plan", "=1+1", "🎲"]
ROLLS = ["2D6+1>=7", "S2D6 in secret", "4D6KH3", "1D6/(1D2-1)", "choice[a,b]", "C(7/2)", ":HP-1D6", ":HP+2", "{HP}D6"]
SYSTEMS = {
    "Cthulhu7th": ["CC(1)<=50", "SCC<=50"],
    "SwordWorld2.0": ["K20+5@10", "x2 K20@8"],
    "Insane": ["2D6>=5", "SBET"],
}
"""The dice systems that a GM chooses among, with commands of each."""


def plain(value: object) -> Any:
    """Convert a view or a game to plain JSON values, as a client receives it."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Bot:
    """`move` takes the `game` and `view` of the protocol, so it can play over a socket too."""

    def __init__(self, random: Random, game: Json, seat: str) -> None:
        self.random, self.game, self.seat = random, game, seat

    def move(self, view: Json, head: int) -> Json:
        """Choose a command, which the table may well refuse."""
        chance, pick = self.random.random(), self.random.choice
        own = [c for c in view["characters"].values() if c.get("editable")]
        if self.game["ready_made"] and (not own or (self.is_gm(view) and chance < 0.02 and len(own) < 7)):
            hidden = self.is_gm(view) and self.random.random() < 0.5
            return {"type": "take_ready_made", "key": pick(self.game["ready_made"])["key"], "hidden": hidden}
        on_cards = [action for card in view["cards"].values() for action in card.get("actions", ())]
        if on_cards and chance < 0.6:
            return self.press(on_cards)
        on_board = [*view["actions"].values(), *view["attacks"].values()]
        if on_board and chance < 0.72 and len(view["cards"]) < 5:
            return self.press(on_board)
        if own and 0.72 < chance < 0.80:
            return self.press(list(pick(own)["actions"].values()))
        if view["clock_actions"] and 0.80 < chance < 0.86:
            return self.press([*view["clock_actions"] * 2, *view["session_actions"], *view["restore_actions"][:1]])
        return pick([self.talk, self.talk, self.look_back, self.edit, self.arrange])(view, own, head)

    def is_gm(self, view: Json) -> bool:
        return bool(view["seats"][self.seat]["role"] == "gm")

    def press(self, actions: Sequence[Json]) -> Json:
        weights = [self.weight(action) for action in actions]
        action = self.random.choices(actions, weights)[0]
        return {**action["command"], **self.answers(action.get("fields", ()))}

    def weight(self, action: Json) -> float:
        if action.get("confirm") or action["command"]["type"] in ("close_check", "give_character"):
            return 0.15
        return 3 if action.get("primary") else 1

    def answers(self, fields: Sequence[Json]) -> Json:
        answers: Json = {}
        for field in fields:
            keep = field.get("default") not in (None, "", []) and self.random.random() < 0.4
            if keep or (field.get("optional") and self.random.random() < 0.5):
                answers |= {field["name"]: field["default"]} if keep else {}
            else:
                answers[field["name"]] = self.answer(field)
        return answers

    def answer(self, field: Json) -> object:
        random, values = self.random, [option["value"] for option in field.get("options", ())]
        low = field.get("low", 0)
        match field.get("kind", "text"):
            case "flag":
                return random.random() < 0.4
            case "choices":
                most = min(field.get("high", 3), len(values), max(low, 3))
                return random.sample(values, random.randint(min(low, most), most))
            case "rows":
                rows = random.randint(low, max(low, min(field.get("high", 3), 3)))
                return [self.answers(field["columns"]) for _ in range(rows)]
            case _ if values:
                return random.choice(values)
            case "number":
                return random.randint(low, max(low, min(field.get("high", 12), 12)))
            case _:
                return random.choice(WORDS)

    def talk(self, view: Json, own: list[Json], head: int) -> Json:
        random = self.random
        quick = [example for example, _ in self.game["notation"][:2]]
        if system := view.get("system"):
            quick += SYSTEMS.get(system["id"], []) * 3
        say = {
            "type": "say",
            "text": random.choice([*WORDS, *ROLLS, *quick]),
            "tab": random.choice(view["tabs"])["key"],
        }
        if own and random.random() < 0.6:
            say["character"] = random.choice(own)["character"]["id"]
        if random.random() < 0.2:
            say["whisper"] = [random.choice(list(view["seats"]))]
        return say

    def look_back(self, view: Json, own: list[Json], head: int) -> Json:
        word = self.random.choice(WORDS)
        command: Json = self.random.choice([
            {"type": "amend_message", "text": word},
            {"type": "retract_message"},
            {"type": "erase_message"},
            {"type": "reveal"},
            {"type": "challenge", "reason": word},
            {"type": "correct", "reason": word, "outcome": "success"},
            {"type": "void", "reason": word, "roll_again": self.random.random() < 0.5},
        ])  # fmt: skip
        return command | {"seq": max(1, head - self.random.randrange(6))}

    def edit(self, view: Json, own: list[Json], head: int) -> Json:
        if not own:
            return self.talk(view, own, head)
        random, layout, shown = self.random, self.game["layout"], self.random.choice(own)
        character, number = shown["character"], random.randint(1, 8)
        edits: list[Json] = [
            {"type": "set_resource", "label": "HP", "resource": {"value": number, "max": 20}},
            {"type": "change_resource", "label": "HP", "amount": -number},
            {"type": "set_param", "label": "note", "value": random.choice([*WORDS, None])},
            {"type": "describe_character", "memo": random.choice(WORDS)},
            {"type": "set_initiative", "initiative": number},
            {"type": "mark_acted", "acted": True},
        ]
        if numbers := layout.get("numbers"):
            edits.append({"type": "set_number", "key": random.choice(numbers)["key"], "value": number})
        for listing, rows in character["sheet"].get("lists", {}).items():
            for row in random.sample(list(rows), min(1, len(rows))):
                cells = {"level": number} if "level" in rows[row] and number > 1 else None
                edits.append({"type": "set_row", "listing": listing, "row": row, "cells": cells})
        ends = [{"type": "end_effect", "effect": effect["id"]} for effect in shown.get("effects", ())[:1]]
        return random.choice([*(edit | {"character": character["id"]} for edit in edits), *ends])

    def arrange(self, view: Json, own: list[Json], head: int) -> Json:
        on, word = self.random.random() < 0.5, self.random.choice(WORDS)
        systems = [*SYSTEMS, None] if self.game["name"] == "plain" else []
        return self.random.choice([
            *({"type": "switch_house_rule", "rule": rule["key"], "on": on} for rule in self.game["house_rules"] * 3),
            {"type": "switch_spectator_talk", "on": on},
            *({"type": "choose_system", "system": system} for system in systems),
            {"type": "add_tab", "tab": word},
            {"type": "rename_tab", "tab": view["tabs"][-1]["key"], "name": word},
            {"type": "retire_tab", "tab": view["tabs"][-1]["key"], "retired": on},
            {"type": "rename_table", "title": word},
            {"type": "rename_seat", "name": word},
        ])  # fmt: skip


def moves(table: Table, count: int) -> Iterator[tuple[str, Command, list[Event]]]:
    """Play until `count` commands have been accepted, yielding each one's seat, command and events."""
    game = plain(game_view(table.game))
    bots = {seat: Bot(table.random, game, seat) for seat in (GM, AKI, BEN, WATCHER)}
    while count:
        seat = table.random.choices(list(bots), (8, 5, 5, 0.3))[0]
        fields = bots[seat].move(plain(table.view(seat)), table.head)
        with contextlib.suppress(Refusal):
            command = table.game.vocabulary.command(fields)
            events = table.do(seat, command)
            count -= 1
            yield seat, command, events


def played(game: str, seed: int, count: int = 300) -> Table:
    table = Table(game, seed)
    for _ in moves(table, count):
        pass
    return table
