"""The websocket's frames (contract 2). Views and lines belong to the projections, so here they are plain JSON."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, json

from takuroku_events.audience import Audience, Role
from takuroku_events.checkpoint import Checkpoint, Receipt
from takuroku_events.entry import Entry
from takuroku_events.refusal import Refusal
from takuroku_events.standing import Anchor
from takuroku_events.text import Text

MAX_ID = 200
Hex = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Seq = Annotated[int, Meta(ge=0)]


class Frame(Struct, frozen=True, omit_defaults=True, gc=False, tag_field="op"):
    """A `command` has no class here, because its fields are its game's."""


class Hello(Frame, frozen=True, tag="hello"):
    token: str
    after: Seq | None = None
    receipt: Receipt | None = None
    """The client's latest. If the log lacks its entry, the store was rolled back."""


class AskForecast(Frame, frozen=True, tag="forecast"):
    id: Annotated[str, Meta(min_length=1, max_length=MAX_ID)]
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


class Ping(Frame, frozen=True, tag="ping"):
    pass


class Pong(Frame, frozen=True, tag="pong"):
    pass


class Welcome(Frame, frozen=True, tag="welcome"):
    table: str
    key: str
    seat: str
    role: Role
    head: int
    commitment: str
    anchor: Anchor
    game: Any
    view: Any
    online: tuple[str, ...]
    spectators: int
    read_only: bool
    withdrawals: dict[str, str] = {}
    """The rest of the standing at `anchor`."""
    generation: int = 0


class Entries(Frame, frozen=True, tag="entries"):
    entries: list[Entry]
    lines: list[Any]
    view: dict[str, Any] | None = None


class Ack(Frame, frozen=True, tag="ack"):
    id: str
    seq: int


class Refused(Frame, frozen=True, tag="refused"):
    id: str | None
    code: str
    message: str
    text: Text
    retry: bool = False
    speech: bool = False
    field: str | None = None

    @classmethod
    def of(cls, id: str | None, refusal: Refusal) -> Self:
        return cls(id, refusal.code, refusal.text.en, refusal.text, refusal.retry, refusal.speech, refusal.field)


class Forecasts(Frame, frozen=True, tag="forecast"):
    id: str
    forecasts: list[Any]


class Previewed(Frame, frozen=True, tag="preview"):
    id: str
    draws: bool
    lines: list[Any]
    seen: int
    to: Audience | None = None


class Checkpointed(Frame, frozen=True, tag="checkpoint"):
    checkpoint: Checkpoint


class Presence(Frame, frozen=True, tag="presence"):
    online: tuple[str, ...]
    spectators: int


class Closing(Frame, frozen=True, tag="closing"):
    code: str
    message: str
    text: Text
    retry: bool = False

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        return cls(refusal.code, refusal.text.en, refusal.text, refusal.retry)


encode_frame: Callable[[Frame], bytes] = json.Encoder().encode
