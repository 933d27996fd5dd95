"""What goes up and down in play: free resources, and the game's own points."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.command import GM, PLAYERS, Command, Roles, Settings
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import CharacterEvent, Events
from takuroku_rules.core.state import Character, State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Line
from takuroku_rules.sheets.layout import require_small
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.checks import takes_part
from takuroku_rules.table.notices import NOTHING, change_line
from takuroku_rules.values.frozen import put
from takuroku_rules.values.limits import MAX_NUMBER, Amount, Count, Id, Name, Note, Reason, over_limit

VOIDED = Text("取り消し", "voided")


class NumberChanged(CharacterEvent, frozen=True, kw_only=True):
    """A change that can be challenged and voided."""

    amends: int | None = None
    """If this takes back or corrects the change in an earlier entry: that entry."""

    @property
    def is_disputable(self) -> bool:
        return self.amends is None and getattr(self, "reason", None) != VOIDED

    def change_line(self, label: Text | str, before: object, after: object, reason: Text | str) -> Line:
        return replace(change_line(self, label, before, after, reason), disputable=self.is_disputable)


class PointsChanged(NumberChanged, frozen=True, kw_only=True, tag="table.points_changed"):
    """The only way that a game's points change, so these events are the whole ledger."""

    shows_attendance: ClassVar[bool] = True

    before: int
    after: int
    reason: Text
    spent: bool = False
    """It puts the character in play, or a player could make it again and again for its starting points."""

    def change(self, character: Character) -> Character:
        return replace(character, points=self.after, in_play=character.in_play or self.spent)

    def line(self, view: Viewpoint) -> Line:
        return replace(
            self.change_line(view.game.layout.points or "", self.before, self.after, self.reason), kind="points"
        )


class ResourceSet(NumberChanged, frozen=True, kw_only=True, tag="table.resource_set"):
    label: str
    before: Resource | None
    after: Resource | None
    reason: Text | None = None
    ahead_of: str | None = None

    @property
    def is_disputable(self) -> bool:
        return super().is_disputable and self.sets_value

    @property
    def sets_value(self) -> bool:
        """False if the resource is added or removed, or only its maximum changes."""
        before, after = self.before, self.after
        return bool(before and after and (before.value != after.value or before == after))

    def change(self, character: Character) -> Character:
        resources = put(character.sheet.resources, self.label, self.after, self.ahead_of)
        return replace(character, sheet=replace(character.sheet, resources=resources))

    def line(self, view: Viewpoint) -> Line:
        same_cap = self.before and self.after and self.before.max == self.after.max

        def shown(resource: Resource | None) -> object:
            if resource is None:
                return NOTHING
            return resource.value if same_cap or resource.max is None else f"{resource.value}/{resource.max}"

        return self.change_line(view.term(self.label), shown(self.before), shown(self.after), self.reason or "")


class SetPoints(Command, frozen=True, tag="set_points"):
    roles: ClassVar[Roles] = GM
    sets: ClassVar[Settings] = {PointsChanged: "outright"}

    character: Id
    points: Count
    reason: Reason

    def decide(self, context: Context) -> Events:
        if context.game.layout.points is None:
            raise Refusal("no_points", Text("このゲームにポイントはありません。", "This game has no points."))
        character, always = context.character(self.character), context.version.table > 1
        yield from set_points(character, self.points, Text.of(self.reason), always=always)


class SetResource(Command, frozen=True, tag="set_resource"):
    """Adds or replaces a resource. With `resource` null it removes it."""

    roles: ClassVar[Roles] = PLAYERS
    sets: ClassVar[Settings] = {ResourceSet: "outright"}

    character: Id
    label: Name
    resource: Resource | None
    reason: Note = ""
    ahead_of: Name | None = None

    def decide(self, context: Context) -> Events:
        character = context.controlled(self.character)
        label = _label_on_sheet(context, character, self.label)
        before = character.sheet.resources.get(label)
        # A blank one is a new gauge being added, and must not wipe the one that goes by another name.
        if label != self.label and self.resource == Resource():
            problem = Text("「{label}」はすでにあります。", "There is already a resource “{label}”.")
            raise Refusal("no_change", problem.fill(label=context.term(label)))
        if before != self.resource or (before and context.version.table > 1):
            yield ResourceSet(
                character=character.id,
                name=character.name,
                label=label,
                before=before,
                after=self.resource,
                reason=typed(self.reason),
                ahead_of=self.ahead_of,
            )
            require_small(context.character(character.id).sheet)


class ChangeResource(Command, frozen=True, tag="change_resource"):
    """Relative, so that two changes that cross both count."""

    roles: ClassVar[Roles] = PLAYERS

    character: Id
    label: Name
    amount: Amount
    reason: Note = ""

    def decide(self, context: Context) -> Events:
        character = context.controlled(self.character)
        label = _label_on_sheet(context, character, self.label)
        value = resource_of(character, label).value + self.amount
        yield from set_resource(character, label, value, typed(self.reason))


def _label_on_sheet(context: Context, character: Character, label: str) -> str:
    """The sheet's own spelling of `label`, if it has that resource. Refuses the name of the game's points."""
    layout = context.game.layout
    layout.check_resource(label)
    return label if context.version.table == 1 else layout.find_name(label, character.sheet.resources) or label


def typed(reason: str) -> Text | None:
    return Text.of(reason) if reason else None


def resource_of(character: Character, label: str) -> Resource:
    if label not in character.sheet.resources:
        problem = Text("{name}に「{label}」はありません。", "{name} has no resource “{label}”.")
        raise Refusal("unknown_resource", problem.fill(name=character.name, label=label))
    return character.sheet.resources[label]


def set_resource(
    character: Character, label: str, value: int, reason: Text | None = None, *, always: bool = False
) -> Iterator[ResourceSet]:
    """`always` is as in `set_points`."""
    before = resource_of(character, label)
    if abs(value) > MAX_NUMBER:
        raise over_limit(Text("リソースの値", "for a resource"), MAX_NUMBER)
    if always or value != before.value:
        after = replace(before, value=value)
        yield ResourceSet(
            character=character.id, name=character.name, label=label, before=before, after=after, reason=reason
        )


def set_points(
    character: Character, points: int, reason: Text, thread: int | None = None, *, always: bool = False
) -> Iterator[PointsChanged]:
    """An outright setting passes `always`: a later void must find its entry even if the number was right already."""
    if always or points != character.points:
        yield PointsChanged(
            character=character.id,
            name=character.name,
            before=character.points,
            after=points,
            reason=reason,
            thread=thread,
        )


def payment(view: Viewpoint, character: Character, cost: int, reason: Text, thread: int | None = None) -> PointsChanged:
    """Refuses at once if the character cannot pay, so call it before drawing and yield it after the roll."""
    if character.points < cost:
        problem = Text("{name}の{points}が足りません（残り{left}）。", "{name} has too few {points} ({left} left).")
        raise Refusal(
            "not_enough_points",
            problem.fill(name=character.name, points=view.game.layout.points, left=character.points),
        )
    after = character.points - cost
    return PointsChanged(
        character=character.id,
        name=character.name,
        before=character.points,
        after=after,
        reason=reason,
        spent=True,
        thread=thread,
    )


def is_spare(state: State, character: Character) -> bool:
    """A player's further character, not yet in play. Its points help nobody else, or making one would win points."""
    if character.is_npc or takes_part(state, character):
        return False
    return any(other.owner == character.owner and takes_part(state, other) for other in state.characters.values())


def require_no_spare(view: Viewpoint, payer: Character) -> None:
    if is_spare(view.state, payer) and not view.is_gm:
        problem = Text(
            "2人目以降のキャラクターは、自分が判定に参加するまで、ほかの人に{points}を使えません。",
            "A player's further character must be in a check before its {points} can help another.",
        )
        raise Refusal("not_in_play", problem.fill(points=view.game.layout.points))
