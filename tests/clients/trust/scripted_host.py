"""Plays the steps of `scenarios.yaml` to two devices, in simulated time. It is honest unless a step says otherwise."""

import json
from datetime import UTC, datetime, timedelta

import msgspec

from takuroku.testing.table import SIGNER
from takuroku_events.fairness.dice import FairDice, commitment_to, new_secret
from takuroku_events.log.body import WITHDRAWN, Commit, Share, decode_body
from takuroku_events.log.entry import make_entry, timestamp
from takuroku_events.log.standing import Standing, intent_hash, make_intent
from takuroku_server.live.pledges import Offer, PledgeQueue

TABLE = "table"
ROLL = {"type": "say", "text": "1D6", "tab": "secrets"}
TICK = 0.25


class Link:
    """Frames on their way to and from one device."""

    def __init__(self, device, seat, role):
        self.device, self.seat, self.role = device, seat, role
        self.down, self.up, self.stalled = [], [], set()
        self.sent = self.signed = 0


class ScriptedHost:
    def __init__(self, new_device):
        self.now, self.generation = 0.0, 0
        self.entries, self.standings, self.seeds = [], [Standing()], {}
        self.pledges, self.offers, self.withdrawal = PledgeQueue(), [], None
        self.ignored, self.withheld = set(), set()
        self.answers, self.shares_given = {}, set()
        self.own_shares, self.own_withdrawals = {}, {}
        """For the pledges that the host makes up: its friend's, and that of a second device of Aki's."""
        for seat in "gm", "aki", "ben":
            self.write(by=seat, commit=self.new_seed(seat))
        self.aki = Link(new_device("aki"), "aki", "player")
        self.onlooker = Link(new_device("wen"), "wen", "spectator")
        self.links = self.aki, self.onlooker
        self.play("reconnect")

    def play(self, step):
        name, *arguments = step.split()
        getattr(self, name)(*arguments)
        self.exchange()

    # The log

    @property
    def standing(self):
        return self.standings[-1]

    def write(self, **body):
        at = timestamp(datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=self.now))
        text = msgspec.json.encode({"type": "event"} | body).decode()
        self.entries.append(make_entry(TABLE, self.standing.seq + 1, at, self.standing.hash, text, public=True))
        self.standings.append(self.standing.after(self.entries[-1], decode_body(text)))

    def new_seed(self, seat):
        seed = new_secret()
        self.seeds[commitment_to(seed)] = seed
        return Commit(seat, commitment_to(seed))

    def draw(self, seat, command, nonce, shares=(), **fields):
        dice = FairDice(self.seeds[self.standing.commitments[seat]], nonce, shares)
        dice.roll(6)
        self.write(by=seat, command=command, draw=dice.draw(), commit=self.new_seed(seat), **fields)

    # The wire

    def exchange(self):
        """Until nothing more is on its way."""
        while True:
            for event in [] if self.standing.lock else self.pledges.events(self.standing):
                self.write(**msgspec.to_builtins(event))
            self.pledges.forget_settled(self.standing)
            for link in self.links:
                self.publish(link, 0 if "entries" in self.withheld else None)
            if not sum(map(self.carry, self.links)):
                return

    def publish(self, link, most=None):
        if entries := self.entries[link.sent :][:most]:
            link.sent += len(entries)
            link.down.append({"op": "entries", "entries": entries})
        if link.signed != link.sent and "checkpoint" not in self.withheld:
            link.signed = link.sent
            checkpoint = SIGNER.checkpoint(TABLE, link.sent, self.standings[link.sent].hash, self.generation)
            link.down.append({"op": "checkpoint", "checkpoint": checkpoint})

    def carry(self, link):
        if link.down and "down" not in link.stalled:
            self.call(link, "receive", link.down.pop(0))
        elif link.up and "up" not in link.stalled:
            self.take(link, link.up.pop(0))
        else:
            return False
        return True

    def call(self, link, action, given=None):
        link.up += link.device.call(action, json.loads(msgspec.json.encode(given)), self.now)

    def take(self, link, frame):
        op = frame["op"]
        if op == "share":
            self.shares_given.add(frame["share"])
        elif op == "withdraw":
            self.withdrawal = frame["secret"]
        match None if op in self.ignored else op:
            case "ping":
                link.down.append({"op": "pong"})
            case "pledge":
                self.offers.append(Offer(link.seat, frame["hash"], frame["withdrawal_hash"]))
                self.pledges.offer(self.offers[-1])
            case "stand_by":
                self.pledges.stand_by(link, Offer(link.seat, frame["hash"], frame["withdrawal_hash"]))
            case "withdraw":
                self.pledges.withdraw(link.seat, frame["secret"], self.standing)
            case "share":
                self.answers[frame["lock"]] = frame
            case "command":
                self.command = frame

    # Steps: time and links

    def wait(self, seconds):
        until = self.now + float(seconds)
        while self.now < until:
            self.now += TICK if until - self.now <= 2 else 1
            for link in self.links:
                self.call(link, "tick")
            self.exchange()

    def stall(self, *directions):
        self.aki.stalled = set(directions or ("up", "down"))

    def flow(self):
        self.aki.stalled = set()

    def reconnect(self):
        for link in self.links:
            link.down, link.up, link.stalled, link.signed = [], [], set(), None
            self.pledges.socket_closed(link)
            link.sent = min(link.device.state()["after"], self.standing.seq)
            anchor = self.standings[link.sent]
            seat = {"table": TABLE, "key": SIGNER.key, "seat": link.seat, "role": link.role, "game": {}, "view": {}}
            log = {"head": self.standing.seq, "anchor": anchor.anchor, "withdrawals": anchor.withdrawals}
            unused = {"commitment": "", "online": [], "spectators": 0, "read_only": False}
            link.down.append({"op": "welcome", "generation": self.generation} | seat | log | unused)

    def new_visit(self):
        """The devices keep nothing but their receipts."""
        for link in self.links:
            self.call(link, "restart")
        self.reconnect()

    def change_role(self):
        """The host says that each seat's role has changed, on which the page loads the log anew."""
        for link in self.links:
            self.call(link, "change_role")
        self.reconnect()

    def ignore(self, op):
        self.ignored.add(op)

    def heed(self, op):
        self.ignored.remove(op)

    def withhold(self, op):
        self.withheld.add(op)

    def send(self, op):
        self.withheld.remove(op)

    def deliver(self, count):
        for link in self.links:
            self.publish(link, int(count))

    # Steps: Aki's device

    def aki_leaves(self):
        self.call(self.aki, "leave")

    def aki_returns(self):
        self.call(self.aki, "come_back")

    def aki_says(self):
        self.call(self.aki, "send", {"command": {"type": "say", "text": "Hello"}, "draws": False})

    def aki_rolls(self):
        self.call(self.aki, "send", {"command": ROLL, "draws": True})

    def accept(self, swapped=None):
        command, nonce = self.command["command"], new_secret() if swapped == "nonce" else self.command["nonce"]
        if command != ROLL:
            self.write(by="aki", command=command)
        else:
            swaps = {"command": ROLL | {"text": "1D4"}, "field": {"type": "say", "text": "1D6"}}
            self.roll("aki", swaps.get(swapped, ROLL), nonce)
        self.command["last"] = self.standing.seq

    def ack(self):
        self.aki.down.append({"op": "ack", "seq": self.command.get("last", self.standing.seq)})

    def refuse(self):
        self.aki.down.append({"op": "refused", "code": "spent_commitment"})

    # Steps: rolls and talk

    def roll(self, seat="gm", command=ROLL, nonce=None):
        if not self.standing.witnesses(seat):
            self.draw(seat, command, nonce or new_secret())
            return
        self.lock(seat=seat, command=command, nonce=nonce)
        self.exchange()
        self.finish()

    def roll_unlocked(self):
        self.draw("gm", ROLL, new_secret())

    def lock(self, *passed_over, seat="gm", command=ROLL, nonce=None):
        self.locked = seat, command, nonce or new_secret()
        self.intent = make_intent(msgspec.Raw(msgspec.json.encode(command)), self.locked[2], None)
        witnesses = [witness for witness in self.standing.witnesses(seat) if witness.seat not in passed_over]
        lock = {"seat": seat, "commitment": self.standing.commitments[seat], "witnesses": witnesses}
        self.write(by=seat, lock=lock | {"intent": intent_hash(self.intent)})
        self.pledges.spend(self.standing.lock)

    def finish(self, *left_out):
        shares, pledges, missed = [], [], []
        for seat, hash in map(msgspec.structs.astuple, self.standing.lock.witnesses):
            answer = self.answers.pop(self.standing.lock_seq, None) if seat == "aki" else None
            if hash in self.own_shares:
                answer = {"share": self.own_shares[hash], "pledge": self.own_pledge()}
            if answer and seat not in left_out:
                shares.append(Share(seat, answer["share"]))
                pledges.append(Commit(seat, answer["pledge"]))
            else:
                missed.append(seat)
        unlock = {"seq": self.standing.lock_seq, "missed": missed}
        self.draw(*self.locked, tuple(shares), intent=self.intent, unlock=unlock, pledges=pledges)

    def say(self, rules="2", game_rules="1"):
        self.write(by="gm", command={"type": "say"}, rules=int(rules), game_rules=int(game_rules))

    def blank(self):
        self.entries[-1] = self.entries[-1].sealed()

    def erase(self):
        """The latest entry. The onlooker sees it first, unless entries are withheld."""
        self.blank()
        self.write(by="gm", command={"type": "erase"}, erase=[self.standing.seq])

    # Steps: pledges

    def own_pledge(self):
        share = new_secret()
        self.own_shares[commitment_to(share)] = share
        return commitment_to(share)

    def pledge_for(self, seat, hash):
        self.own_withdrawals[seat] = new_secret()
        self.write(by=seat, pledges=[Commit(seat, hash)], withdrawal_hash=commitment_to(self.own_withdrawals[seat]))

    def withdraw(self, seat, secret):
        self.write(by=seat, pledges=[Commit(seat, WITHDRAWN)], withdrawal=secret)

    def friend_pledges(self):
        self.pledge_for("ben", self.own_pledge())

    def friend_withdraws(self):
        self.withdraw("ben", self.own_withdrawals["ben"])

    def sibling_pledges(self):
        self.pledge_for("aki", self.own_pledge())

    def sibling_withdraws(self):
        self.withdraw("aki", self.own_withdrawals["aki"])

    def alter_pledge(self):
        self.pledge_for("aki", self.standing.pledges["aki"])

    def replay_pledge(self):
        first = self.offers[0]
        self.write(by="aki", pledges=[Commit("aki", first.hash)], withdrawal_hash=first.withdrawal_hash)

    def forge_withdrawal(self, secret=None):
        self.withdraw("aki", next(iter(self.shares_given)) if secret == "share" else new_secret())

    def use_withdrawal(self):
        self.withdraw("aki", self.withdrawal)

    def drop_pledge(self, seat):
        self.withdraw(seat, None)

    # Steps: restores

    def save(self):
        self.saved = self.standing.seq

    def rewind(self):
        del self.entries[self.saved :], self.standings[self.saved + 1 :]
        self.answers.clear()
        for link in self.links:
            link.stalled = {"up", "down"}
            link.sent = link.signed = self.saved

    def replace_seed(self):
        self.write(commit=self.new_seed("aki"))

    def renew(self):
        self.generation += 1
        self.write(pledges=[Commit(seat, WITHDRAWN) for seat in self.standing.pledges])
        for seat in list(self.standing.commitments):
            self.write(commit=self.new_seed(seat))
