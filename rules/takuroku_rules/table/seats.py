"""Who is at the table."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from takuroku_events.log.audience import Role
from takuroku_events.log.body import Commit
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.command import EVERY_SEAT, GM, HOST, Command, GmCommand, Roles
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import Event, Events
from takuroku_rules.core.state import Seat, State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_rules.table.dice_system import choose_system
from takuroku_rules.table.notices import notice
from takuroku_rules.table.seat_names import require_free_name, with_name
from takuroku_rules.values.limits import MAX_NAME, MAX_PLAYERS, MAX_SEATS, Id, Name, require_room


def role_title(view: Viewpoint, role: Role) -> Text:
    return {"gm": view.game.gm_title, "player": Text("プレイヤー", "player"), "spectator": Text("見学者", "spectator")}[
        role
    ]


class TableOpened(Event, frozen=True, kw_only=True, tag="table.opened"):
    title: str
    game: str

    def evolve(self, state: State) -> State:
        return replace(state, title=self.title)

    def line(self, view: Viewpoint) -> Line:
        if view.game.takes_dice_system:
            # Its game is the dice system, which has a line of its own.
            return notice("「{title}」を開きました。", "“{title}” opens.", title=self.title)
        return notice(
            "「{title}」（{game}）を開きました。",
            "“{title}” opens, for {game}.",
            title=self.title,
            game=view.game.title,
        )


class SeatTaken(Event, frozen=True, kw_only=True, tag="table.seat_taken"):
    """The server adds the `commit` to the seat's first seed."""

    seat: str
    name: str
    role: Role

    def evolve(self, state: State) -> State:
        return with_name(state, Seat(self.seat, self.name, self.role), self.name)

    def line(self, view: Viewpoint) -> Line:
        line = notice(
            "{name}が{role}として参加しました。",
            "{name} joins as {role}.",
            name=view.speaker(self.name, self.seat),
            role=role_title(view, self.role),
        )
        return replace(line, tab="chatter") if self.role == "spectator" else line


class SeatRenamed(Event, frozen=True, kw_only=True, tag="table.seat_renamed"):
    seat: str
    before: str
    name: str

    def evolve(self, state: State) -> State:
        return with_name(state, state.seats[self.seat], self.name)

    def line(self, view: Viewpoint) -> Line:
        return notice(
            "{before}は{name}に名前を変えました。", "{before} is now called {name}.", before=self.before, name=self.name
        )


class RoleChanged(Event, frozen=True, kw_only=True, tag="table.role_changed"):
    seat: str
    role: Role

    def evolve(self, state: State) -> State:
        return state.with_seat(replace(state.seats[self.seat], role=self.role))

    def line(self, view: Viewpoint) -> Line:
        name, role = view.seat_name(self.seat), role_title(view, self.role)
        return notice("{name}は{role}になりました。", "{name}'s role is now {role}.", name=name, role=role)


class SeatRemoved(Event, frozen=True, kw_only=True, tag="table.seat_removed"):
    seat: str

    def evolve(self, state: State) -> State:
        return state.with_seat(replace(state.seats[self.seat], removed=True))

    def line(self, view: Viewpoint) -> Line:
        return notice("{name}が退席しました。", "{name} is removed from the table.", name=view.seat_name(self.seat))


class SeatLinkIssued(Event, frozen=True, kw_only=True, tag="table.seat_link_issued"):
    """Public, because whoever holds the new link can read that seat's whispers."""

    seat: str
    requested: bool = False
    """Someone asked for the seat through an invite, and the GM approved."""

    def line(self, view: Viewpoint) -> Line:
        if self.requested:
            return notice(
                "{name}の席への復帰を{gm}が承認しました。これまでの端末とリンクは使えません。",
                "{gm} gives {name}'s seat back to someone who asked for it. Its old link no longer works.",
                name=view.seat_name(self.seat),
                gm=view.seat_name(self.by or ""),
            )
        return notice(
            "{name}の席のリンクが再発行されました。古いリンクは使えません。",
            "A new link is issued for {name}'s seat. The old one no longer works.",
            name=view.seat_name(self.seat),
        )


class InvitesRenewed(Event, frozen=True, tag="table.invites_renewed"):
    def evolve(self, state: State) -> State:
        return replace(state, invites=state.invites + 1)

    def line(self, view: Viewpoint) -> Line:
        return notice("招待リンクが作り直されました。", "The invite links are renewed.")


class OpenTable(Command, frozen=True, tag="open_table"):
    roles: ClassVar[Roles] = HOST
    internal: ClassVar[bool] = True

    title: Name
    name: Name
    package: Annotated[str, Meta(max_length=MAX_NAME, pattern=r"\A[A-Za-z0-9._-]+\Z")] | None = None
    """Where its game comes from, if not from Takuroku, so that whoever lacks the game can be told what to install."""
    system: Name | None = None

    def decide(self, context: Context) -> Events:
        if context.state.seats:
            raise Refusal("already_open", Text("この卓はすでに開かれています。", "This table is already open."))
        yield TableOpened(title=self.title, game=context.game.name)
        yield _seat(context, self.name, "gm")
        yield from choose_system(context, self.system)


class TakeSeat(Command, frozen=True, tag="take_seat"):
    roles: ClassVar[Roles] = HOST
    internal: ClassVar[bool] = True

    name: Name
    role: Literal["player", "spectator"]

    def decide(self, context: Context) -> Events:
        require_room(
            [seat for seat in context.state.seats.values() if not seat.removed], MAX_SEATS, Text("席", "seats")
        )
        _require_place(context, self.role)
        _require_free_name(context, self.name)
        yield _seat(context, self.name, self.role)


class IssueSeatLink(Command, frozen=True, tag="issue_seat_link"):
    roles: ClassVar[Roles] = GM | HOST
    internal: ClassVar[bool] = True

    seat: Id
    requested: bool = False

    def decide(self, context: Context) -> Events:
        seat = context.seat(self.seat).id
        # The device that asked is waiting, and its pledge will replace the old one. Dropping that would weaken the log.
        pledges = () if self.requested else _withdrawn(seat)
        yield SeatLinkIssued(seat=seat, requested=self.requested, pledges=pledges)


class RenewInvites(GmCommand, frozen=True, tag="renew_invites"):
    internal: ClassVar[bool] = True

    def decide(self, context: Context) -> Events:
        yield InvitesRenewed()


class RenameSeat(Command, frozen=True, tag="rename_seat"):
    roles: ClassVar[Roles] = EVERY_SEAT

    name: Name

    def decide(self, context: Context) -> Events:
        seat = context.seat(context.reader.seat)
        if seat.role == "spectator" and not context.state.spectators_talk:
            # A new name is a line in everyone's log, so it would be a way to talk.
            problem = Text(
                "見学者が名前を変えられるのは、GMが雑談を許可しているときだけです。",
                "A spectator can change their name only while the GM lets spectators chat.",
            )
            raise Refusal("forbidden", problem)
        if seat.chosen_name != self.name:
            _require_free_name(context, self.name, seat.id)
            yield SeatRenamed(seat=seat.id, before=seat.chosen_name, name=self.name)


class ChangeRole(GmCommand, frozen=True, tag="change_role"):
    seat: Id
    role: Literal["player", "spectator"]

    def decide(self, context: Context) -> Events:
        if _other_seat(context, self.seat).role != self.role:
            _require_place(context, self.role)
            pledges = _withdrawn(self.seat) if self.role == "spectator" else ()
            yield RoleChanged(seat=self.seat, role=self.role, pledges=pledges)


class HandOver(GmCommand, frozen=True, tag="hand_over"):
    seat: Id

    def decide(self, context: Context) -> Events:
        yield RoleChanged(seat=_other_seat(context, self.seat).id, role="gm")
        yield RoleChanged(seat=context.reader.seat, role="player")


class RemoveSeat(GmCommand, frozen=True, tag="remove_seat"):
    seat: Id

    def decide(self, context: Context) -> Events:
        yield SeatRemoved(seat=_other_seat(context, self.seat).id, pledges=_withdrawn(self.seat))


def _seat(context: Context, name: str, role: Role) -> SeatTaken:
    seat = f"s{len(context.state.seats) + 1}"
    return SeatTaken(by=seat, seat=seat, name=name, role=role)


def _require_free_name(context: Context, name: str, seat: str | None = None) -> None:
    if context.version.table > 1:
        require_free_name(context.state, name, seat)


def _require_place(context: Context, role: Role) -> None:
    """Players have a lower limit than seats: the server builds a view for each player, but spectators share one."""
    if role == "player":
        players = [seat for seat in context.state.seats.values() if seat.role == "player" and not seat.removed]
        require_room(players, MAX_PLAYERS, Text("プレイヤー", "players"))


def _other_seat(context: Context, seat: str) -> Seat:
    if seat == context.reader.seat:
        problem = Text(
            "卓にはGMが必要です。先に別の人へ引き継いでください。",
            "A table needs its GM. Hand it to someone else first.",
        )
        raise Refusal("last_gm", problem)
    return context.seat(seat)


def _withdrawn(seat: str) -> tuple[Commit, ...]:
    """Withdraws the seat's pledge as a witness, so that no roll waits for a seat that can no longer answer."""
    return (Commit(seat, ""),)
