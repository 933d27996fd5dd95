"""Rolling a line with scripted dice."""

import pytest

from takuroku_events.fairness.dice import GivenDice
from takuroku_events.refusal import Refusal
from takuroku_rules.notation import parse


def rolled(text, *faces, quick=None):
    """The result of `text`, which must use exactly `faces`."""
    dice = GivenDice(faces)
    result = parse(text, quick).roll(dice)
    assert len(dice.drawn) == len(faces)
    return result


def refusal_of(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value
