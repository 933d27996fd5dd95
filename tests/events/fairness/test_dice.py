import pytest

from takuroku_events.fairness.dice import FairDice, GivenDice, commitment_to
from takuroku_events.log.body import Share
from takuroku_events.refusal import Refusal
from tests.events.handmade_logs import VECTORS


@pytest.mark.parametrize("vector", VECTORS["dice"], ids=lambda vector: vector["note"])
def test_dice_match_the_published_vectors(vector):
    dice = FairDice(vector["seed"], vector["nonce"], tuple(Share("", share) for share in vector["shares"]))
    assert [dice.roll(sides) for sides in vector["sides"]] == vector["faces"]
    assert commitment_to(vector["seed"]) == vector["commitment"]
    assert dice.draw().dice == tuple(zip(vector["sides"], vector["faces"], strict=True))


@pytest.mark.parametrize(("faces", "code"), [([], "too_few_dice"), ([7], "impossible_face"), ([0], "impossible_face")])
def test_given_faces_must_fit_the_dice(faces, code):
    with pytest.raises(Refusal) as refusal:
        GivenDice(faces).roll(6)
    assert refusal.value.code == code
