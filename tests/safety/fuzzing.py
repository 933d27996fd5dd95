"""Seeded damage to JSON values and to bytes. `FUZZ_ROUNDS=20 pytest tests/safety` runs twenty times as many cases."""

import copy
import json
import os

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "1")))

NUMBERS = [0, 1, 2, -1, 7, 200, 10**4, 10**9, -(10**9), 2**31, 2**53, 2**63, -(2**63) - 1, 10**30, 0.5, -0.0, 1e308]
TEXTS = [
    *("", " ", "\0", "a\0b", "\ud800", "\u202e", "\u2028", "\r\n", "🎲", "𠮷", "\uffff", "é" * 101, "x" * 10_001),
    *("{", "{0}", "{name.__class__}", "%s", "'; --", "../..", "<b>", "__proto__", "٣", "²", "NaN", "-1", "9" * 30),
    *("gm", "all", "limited", "s1", "s2", "s99", "c5", "HP", "2d6", "1D6/0", "x100 100D6", ":HP-1", "0" * 64),
]
SHAPES = [None, True, False, [], {}, [[]], [None], [""], [0, 0], {"": {}}, json.loads("[" * 40 + "]" * 40)]


def mutated(random, value, donors=()):
    """A copy with one part replaced, removed or repeated. Parts of `donors` are plausible replacements."""
    root = [copy.deepcopy(value)]
    places = list(_places(root))
    holder, key = random.choice(places[1:] or places)
    old, how = holder[key], random.random()
    if how < 0.1 and holder is not root:
        del holder[key]
    elif how < 0.2 and isinstance(old, list):
        holder[key] = old * random.choice([2, 50])
    elif how < 0.2 and isinstance(old, dict):
        old[random.choice(TEXTS)] = random.choice([*old.values(), 1])
    elif how < 0.5:
        parts = [outer[inner] for outer, inner in _places([value, *random.sample(donors, min(5, len(donors)))])]
        holder[key] = copy.deepcopy(random.choice([part for part in parts if type(part) is type(old)]))
    elif how < 0.85 and isinstance(old, str | int | float):
        holder[key] = random.choice(TEXTS if isinstance(old, str) else [*NUMBERS, old + 1, old - 1])
    else:
        holder[key] = copy.deepcopy(random.choice([*SHAPES, *NUMBERS[:3], *TEXTS[:3]]))
    return root[0]


def mangled(random, data):
    """Bytes cut short, or with a piece dropped, doubled or overwritten."""
    start = random.randrange(len(data) + 1)
    before, piece, after = data[:start], data[start : start + 8], data[start + 8 :]
    return random.choice(
        [before, before + after, before + piece * 2 + after, before + random.randbytes(2) + piece[2:] + after]
    )


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)
