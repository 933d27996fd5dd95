"""The websocket's frames, and the form of a refusal, which HTTP shares."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Generic, Self, TypeVar

from msgspec import Meta, Struct, json, to_builtins

from takuroku_events.fairness.draws import is_secret
from takuroku_events.log.audience import Role
from takuroku_events.log.checkpoint import Checkpoint, Receipt
from takuroku_events.log.entry import Entry
from takuroku_events.log.standing import Anchor
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.display.lines import Line, Preview

MAX_ID = 200
Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID)]
Hex = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Seq = Annotated[int, Meta(ge=0)]

# The server fills these in with projections. The Python client fills them in with plain dicts.
GameT = TypeVar("GameT")
ViewT = TypeVar("ViewT")
ForecastT = TypeVar("ForecastT")


class Problem(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """A `Refusal` as JSON."""

    code: str
    message: str
    text: Text
    retry: bool = False
    speech: bool = False
    field: str | None = None

    @classmethod
    def of(cls, refusal: Refusal, **more: Any) -> Self:
        return cls(
            code=refusal.code,
            message=refusal.text.en,
            text=refusal.text,
            retry=refusal.retry,
            speech=refusal.speech,
            field=refusal.field,
            **more,
        )

    def refusal(self) -> Refusal:
        refusal = Refusal(self.code, self.text, retry=self.retry, field=self.field)
        refusal.speech = self.speech
        return refusal


class HttpProblem(Problem, frozen=True, kw_only=True):
    retry: bool
    """Sent even if it is false."""


class Frame(Struct, frozen=True, omit_defaults=True, gc=False, tag_field="op"):
    pass


class Hello(Frame, frozen=True, tag="hello"):
    token: str
    after: Seq | None = None
    receipt: Receipt | None = None
    """The client's latest. If the log lacks its entry, the store was rolled back."""
    resume: Id | None = None
    """The latest that the client was sent, if it still has its view."""
    recent_bytes: Annotated[int, Meta(ge=1)] | None = None
    parts: bool = False


class SendCommand(Frame, frozen=True, tag="command"):
    """The command's `type` and its own fields, which its game defines, go beside these in the same object."""

    id: Id
    nonce: str | None = None
    commitment: str | None = None

    def with_command(self, command: Mapping[str, object]) -> dict[str, object]:
        return {**command, **to_builtins(self)}

    @classmethod
    def take_from(cls, fields: dict[str, Any]) -> Self:
        """Leaves only the command in `fields`. A bad nonce or commitment counts as none, as only a roll needs them."""
        del fields["op"]
        nonce, commitment = fields.pop("nonce", None), fields.pop("commitment", None)
        return cls(
            fields.pop("id"),
            nonce if isinstance(nonce, str) and is_secret(nonce) else None,
            commitment if isinstance(commitment, str) else None,
        )


class AskForecast(Frame, frozen=True, tag="forecast"):
    id: Id
    command: dict[str, Any]


class AskPreview(AskForecast, frozen=True, tag="preview"):
    pass


class Pledge(Frame, frozen=True, tag="pledge"):
    hash: Hex
    withdrawal_hash: Hex | None = None


class StandBy(Pledge, frozen=True, tag="stand_by"):
    """A pledge for when the seat has no other, from a device that a sibling has displaced."""


class Withdraw(Frame, frozen=True, tag="withdraw"):
    secret: Hex


class GiveShare(Frame, frozen=True, tag="share"):
    lock: Seq
    share: Hex
    pledge: Hex | None = None
    """The next one. Without it, the seat stops being a witness."""


class Typing(Frame, frozen=True, tag="typing"):
    seat: str | None = None
    """Filled in by the server."""


class SeatRequestView(Struct, frozen=True, gc=False):
    id: str
    seat: str
    code: str


class SeatRequestList(Frame, frozen=True, tag="seat_requests"):
    """For the GM: all who now ask to have a seat back."""

    requests: list[SeatRequestView]


class Ping(Frame, frozen=True, tag="ping"):
    pass


class Pong(Frame, frozen=True, tag="pong"):
    pass


class Welcome(Frame, Generic[GameT, ViewT], frozen=True, tag="welcome"):
    table: str
    key: str
    seat: str
    role: Role
    head: int
    commitment: str
    anchor: Anchor
    online: tuple[str, ...]
    spectators: int
    read_only: bool
    withdrawals: dict[str, str] = {}
    """The rest of the standing at `anchor`."""
    generation: int = 0
    game: GameT | None = None
    view: ViewT | None = None
    patch: dict[str, Any] | None = None
    """In place of `game` and `view`, if the client's `resume` was accepted."""
    address: str | None = None
    """The server's public address, if a tunnel shares it."""
    resume: str | None = None
    page: str | None = None
    """The build of the page that the server now serves."""


class Entries(Frame, frozen=True, tag="entries"):
    entries: list[Entry]
    lines: list[Line]
    view: dict[str, Any] | None = None
    """A patch, if the view changed."""
    resume: str | None = None


class Part(Frame, frozen=True, tag="part"):
    """A piece of a large frame's JSON, for a client that asked for `parts`."""

    text: str
    last: bool = False


class Ack(Frame, frozen=True, tag="ack"):
    id: str
    seq: int


class Refused(Frame, Problem, frozen=True, tag="refused"):
    id: str | None


class Forecasts(Frame, Generic[ForecastT], frozen=True, tag="forecast"):
    id: str
    forecasts: list[ForecastT]


class Previewed(Frame, Preview, frozen=True, tag="preview"):
    id: str


class Checkpointed(Frame, frozen=True, tag="checkpoint"):
    checkpoint: Checkpoint
    resume: str | None = None


class Presence(Frame, frozen=True, tag="presence"):
    online: tuple[str, ...]
    spectators: int


class Closing(Frame, Problem, frozen=True, tag="closing"):
    pass


WitnessFrame = Pledge | StandBy | GiveShare | Withdraw
ClientFrame = Hello | SendCommand | AskForecast | AskPreview | WitnessFrame | Typing | Ping | Pong
Reply = Ack | Refused | Forecasts[ForecastT] | Previewed
"""A frame that answers the client's frame with the same `id`."""
ServerFrame = (
    Welcome[GameT, ViewT]
    | Entries
    | Part
    | Reply[ForecastT]
    | Checkpointed
    | Typing
    | Presence
    | SeatRequestList
    | Pong
    | Closing
)

encode_frame: Callable[[Frame], bytes] = json.Encoder().encode
