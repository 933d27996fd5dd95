"""The witness round and the queue of pledges, with no server, store or clock."""

from takuroku_events.fairness.dice import commitment_to, new_secret
from takuroku_events.log.body import WITHDRAWN, Commit, Lock
from takuroku_events.log.standing import Standing
from takuroku_events.store import Answer
from takuroku_server.live.pledges import Offer, PledgeQueue
from takuroku_server.live.round import HEAD_START_SECONDS, LOOK_SECONDS, Exchange, Phase, Roll, Round, Wait

SEQ, PATIENCE = 7, 2
AKI, BEN = (Answer(SEQ, seat, new_secret(), "next") for seat in ("aki", "ben"))
GOODBYE = Answer(SEQ, "ben", new_secret(), "")
LOCK = Lock("gm", "", tuple(Commit(answer.seat, commitment_to(answer.share)) for answer in (AKI, BEN)), "")


def begun(*, is_own=True):
    return Round(SEQ, LOCK, {"ben": commitment_to(GOODBYE.share)}, is_own=is_own, now=0, timeout=PATIENCE)


def run_out(round):
    """When it rolls, if nobody else answers."""
    now = 0
    while (step := round.next(now)) != Roll():
        if isinstance(step, Wait):
            now += step.seconds
        else:
            round.exchanged(step.save, [])
    return now


def test_it_rolls_as_soon_as_every_share_is_in_and_never_goes_to_the_store():
    round = begun()
    assert round.take(BEN)
    assert (round.next(0), round.phase) == (Wait(LOOK_SECONDS), Phase.GATHERING)
    assert round.take(AKI)
    assert (round.next(0), round.phase, round.shares, round.missed) == (Roll(), Phase.READY, [AKI, BEN], ())


def test_an_answer_that_is_wrong_repeated_unasked_or_for_another_lock_is_not_taken():
    round = begun()
    assert round.take(AKI)
    wrong = [AKI, Answer(SEQ, "ben", AKI.share, ""), Answer(SEQ, "gm", BEN.share, ""), Answer(6, "ben", BEN.share, "")]
    assert not any(map(round.take, wrong))
    assert round.missed == ("ben",)


def test_answers_are_offered_to_the_store_until_it_has_them():
    round = begun()
    round.take(AKI)
    assert round.next(1) == round.next(1.1) == Exchange((AKI,), fetch=True)
    round.exchanged([AKI], [])
    assert round.next(1.2) == Exchange((), fetch=True)


def test_a_silent_witness_is_missed_when_the_time_is_up():
    round = begun()
    round.take(AKI)
    assert PATIENCE <= run_out(round) <= PATIENCE + LOOK_SECONDS
    assert (round.shares, round.missed) == ([AKI], ("ben",))


def test_a_share_that_another_node_saved_in_time_is_found_by_a_last_look():
    round = begun()
    round.take(AKI)
    assert round.next(60) == Exchange((AKI,), fetch=True)
    round.exchanged([AKI], [AKI, BEN])
    assert (round.next(60), round.missed) == (Roll(), ())


def test_a_withdrawal_that_crosses_the_lock_is_a_miss_with_no_wait_and_no_share_after_it():
    round = begun()
    assert [round.take(answer) for answer in (AKI, GOODBYE, BEN)] == [True, True, False]
    assert (round.next(0), round.shares, round.missed) == (Roll(), [AKI], ("ben",))


def test_a_withdrawal_cannot_take_back_a_share():
    round = begun()
    assert [round.take(answer) for answer in (BEN, GOODBYE)] == [True, False]
    assert round.shares == [BEN]


def test_another_nodes_lock_is_left_to_it_for_a_while_unless_work_waits_here():
    patient, hurried = begun(is_own=False), begun(is_own=False)
    for round in patient, hurried:
        round.take(AKI)
        round.take(BEN)
        assert (round.next(0.1), round.phase) == (Exchange((AKI, BEN), fetch=False), Phase.STANDING_BY)
    assert hurried.next(0.1, has_backlog=True) == Roll()
    assert HEAD_START_SECONDS <= run_out(patient) <= HEAD_START_SECONDS + LOOK_SECONDS


class Device:
    def __init__(self):
        self.secret = new_secret()
        self.offer = Offer("aki", new_secret(), commitment_to(self.secret))
        self.stands = Standing(pledges={"aki": self.offer.hash}, withdrawals={"aki": self.offer.withdrawal_hash})


def written(queue, standing):
    return [(event.pledges[0].hash, event.withdrawal) for event in queue.events(standing)]


def test_a_device_that_stands_by_is_pledged_in_the_same_commit_as_its_siblings_withdrawal():
    queue, phone, desk = PledgeQueue(), Device(), Device()
    queue.stand_by("the desk's socket", desk.offer)
    assert not queue.has_work(phone.stands)
    assert queue.withdraw("aki", phone.secret, phone.stands)
    assert written(queue, phone.stands) == [(WITHDRAWN, phone.secret), (desk.offer.hash, None)]
    assert (written(queue, desk.stands), queue.has_work(Standing())) == ([], False)


def test_a_displaced_device_withdraws_only_itself():
    queue, phone, desk = PledgeQueue(), Device(), Device()
    queue.stand_by("the desk's socket", desk.offer)
    queue.withdraw("aki", desk.secret, phone.stands)
    assert not queue.withdraw("aki", new_secret(), phone.stands)
    assert not queue.withdraw("ben", phone.secret, phone.stands)
    assert written(queue, phone.stands) == written(queue, Standing()) == []


def test_a_withdrawal_follows_a_pledge_that_was_on_its_way_into_the_log():
    queue, phone = PledgeQueue(), Device()
    queue.offer(phone.offer)
    assert written(queue, Standing()) == [(phone.offer.hash, None)]
    assert queue.withdraw("aki", phone.secret, Standing())
    assert written(queue, phone.stands) == [(WITHDRAWN, phone.secret)]


def test_no_pledge_is_written_for_a_closed_socket_a_dismissed_seat_or_a_spent_share():
    offer = Device().offer
    for end in (
        lambda queue: queue.socket_closed("socket"),
        lambda queue: queue.seat_dismissed("aki"),
        lambda queue: queue.spend(Lock("gm", "", (Commit("aki", offer.hash),), "")),
    ):
        queue = PledgeQueue()
        queue.stand_by("socket", offer)
        end(queue)
        assert written(queue, Standing()) == []
