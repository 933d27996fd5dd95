"""Every limit of the server. What a table may hold is in `takuroku_rules.values.limits`."""

from collections.abc import Iterable
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

Count = Annotated[int, Meta(gt=0, le=2**53)]
Amount = Annotated[float, Meta(gt=0, le=1e12)]
KIB, MIB, GIB = 2**10, 2**20, 2**30
UPLOAD_STEP_BYTES = 32 * KIB


class Limits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each rate is a token bucket: it holds up to `_burst`, and refills at `_per_second`."""

    frame_bytes: Count = 512 * KIB
    request_bytes: Count = 16 * KIB
    nesting: Count = 16
    backlog_bytes: Count = 4 * MIB
    unread_bytes: Count = 128 * MIB
    """All backlogs, catch-ups and HTTP answers of a node together."""
    waiting_bytes: Count = 4 * MIB
    """The size of a table's commands that wait for a locked roll."""
    waiting_upload_bytes: Count = 256 * MIB
    """The files of all the pictures that a node is receiving or has yet to decode."""
    answer_bytes: Count = 32 * MIB
    export_bytes: Count = 256 * MIB
    """How far an export may exceed ten times the size of the log."""

    table_bytes: Count = 4 * GIB
    """The size of a log with its pictures, or of all those of one opener."""
    state_bytes: Count = 8 * MIB
    """A table's sheets, checks, seats and sessions as they stand, which every join is sent."""
    state_bytes_per_opener: Count = 32 * MIB
    thread_bytes: Count = 2 * MIB

    sockets: Count = 50_000
    sockets_per_address: Count = 10_000
    sockets_per_seat: Count = 32
    jobs_per_table: Count = 64
    """Searches, forecasts and the like, running or waiting."""
    downloads_per_table: Count = 8
    seat_requests_per_invite: Count = 50
    """Open requests to have a seat back. Each invite has its own, so spectators cannot crowd out players."""
    pings_per_minute: Count = 600
    """Websocket pings on one socket. Any other empty frame counts as one."""

    header_seconds: Amount = 20
    hello_seconds: Amount = 10
    upload_seconds: Amount = 60
    """For each `UPLOAD_STEP_BYTES` of a request's body."""
    witness_seconds: Amount = 2
    store_seconds: Amount = 5
    """For one read or commit of the database."""
    quick_job_seconds: Amount = 60
    long_job_seconds: Amount = 900
    idle_table_seconds: Amount = 60
    unused_picture_seconds: Amount = 86_400
    """How long an upload is kept if no entry names it."""
    seat_request_seconds: Count = 24 * 60 * 60

    commands_per_second: Amount = 100
    """Per seat. Every frame counts, and a large one counts as several."""
    commands_burst: Amount = 2_000
    reads_per_second: Amount = 30
    """Per seat: requests, forecasts and new connections."""
    reads_burst: Amount = 600
    exports_per_second: Amount = 0.5
    exports_burst: Amount = 60
    seat_writing_per_second: Amount = 32 * KIB
    """Bytes of entries, as are the next two."""
    seat_writing_burst: Amount = 8 * MIB
    table_writing_per_second: Amount = 128 * KIB
    table_writing_burst: Amount = 32 * MIB
    spare_writing_per_second: Amount = 256
    """Per seat, once its own budget or its table's is spent."""
    spare_writing_burst: Amount = 128 * KIB
    seat_pictures_per_second: Amount = 64 * KIB
    """Bytes of pictures as they are kept, as is the next. A small or refused upload counts as 256 KiB."""
    seat_pictures_burst: Amount = 256 * MIB
    table_pictures_per_second: Amount = 128 * KIB
    table_pictures_burst: Amount = 512 * MIB
    requests_per_second: Amount = 500
    """Per address, as are the next four."""
    requests_burst: Amount = 20_000
    seats_per_second: Amount = 10
    seats_burst: Amount = 6_000
    seat_requests_per_second: Amount = 0.1
    seat_requests_burst: Amount = 100
    tables_per_second: Amount = 0.05
    """Counted only for those without the host key, on an open server."""
    tables_burst: Amount = 200
    failures_per_second: Amount = 1
    """Wrong tokens, invites and host keys."""
    failures_burst: Amount = 200
    work_per_second: Amount = 0.2
    """Seconds of processor time for one table's commands. Past it, they wait."""
    work_burst: Amount = 2
    peak_work_per_second: Amount = 0.3
    """The same limit, while a table is spending its burst."""
    peak_work_burst: Amount = 0.1
    rate_factor: Amount = 1
    """Multiplies every rate and burst."""

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Self:
        """Parse `name=value` texts."""
        values = dict(setting.partition("=")[::2] for setting in settings)
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            problem = Text(
                "上限の設定が正しくありません（{error}）。「名前=数」の形で、名前は {names} から選んでください。",
                "A limit cannot be set that way ({error}). Give name=number, with a name from {names}.",
            )
            raise Refusal("bad_limit", problem.fill(error=error, names=", ".join(cls.__struct_fields__))) from None

    def exceeded(self, name: str) -> Refusal:
        """The refusal for going past the limit called `name`."""
        code, what = _NAMES[name]
        value = getattr(self, name) * (self.rate_factor if code == "rate_limit" else 1)
        text = Text("上限を超えました：{what}（{name}）。", "That is past the limit of {what} ({name}).")
        text = text.fill(what=what.fill(n=f"{value:,.10g}"), name=name)
        retry = code in ("rate_limit", "busy", "too_slow")
        return Refusal(code, text + _WAIT if retry else text, retry=retry)


_WAIT = Text("少しお待ちください。", " Wait a moment.")
_NAMES = {
    "frame_bytes": ("limit", Text("1フレーム{n}バイト", "{n} bytes in a frame")),
    "request_bytes": ("limit", Text("1リクエスト{n}バイト", "{n} bytes in a request")),
    "nesting": ("limit", Text("入れ子{n}段", "{n} levels of nesting")),
    "backlog_bytes": ("too_slow", Text("未受信のデータ{n}バイト", "{n} bytes waiting to be received")),
    "unread_bytes": ("too_slow", Text("サーバー全体で未受信のデータ{n}バイト", "{n} unread bytes on this server")),
    "waiting_bytes": ("busy", Text("1卓につき順番待ちの操作{n}バイト", "{n} bytes of commands waiting at one table")),
    "waiting_upload_bytes": ("busy", Text("順番待ちの画像{n}バイト", "{n} bytes of pictures waiting on this server")),
    "answer_bytes": ("limit", Text("1つの応答{n}バイト", "{n} bytes in an answer")),
    "export_bytes": (
        "limit",
        Text(
            "ログの10倍に加えて{n}バイトの書き出し。セッションごとに書き出してください",
            "{n} bytes in an export, beyond ten times the log's size. Export one session at a time",
        ),
    ),
    "state_bytes": ("limit", Text("1卓のシートや判定の合計{n}バイト", "{n} bytes of sheets and checks at one table")),
    "state_bytes_per_opener": (
        "busy",
        Text(
            "同じアドレスから開かれた使用中の卓で、シートや判定の合計{n}バイト",
            "{n} bytes of sheets and checks in use at the tables opened from one address",
        ),
    ),
    "thread_bytes": ("limit", Text("1つの判定やロールの記録{n}バイト", "{n} bytes about one check or roll")),
    "sockets": ("busy", Text("サーバー全体で{n}接続", "{n} connections to this server")),
    "sockets_per_address": ("busy", Text("1アドレスにつき{n}接続", "{n} connections from one address")),
    "sockets_per_seat": ("busy", Text("1席につき{n}接続", "{n} connections for one seat")),
    "jobs_per_table": ("busy", Text("1卓につき同時に{n}件の処理", "{n} jobs at once for one table")),
    "downloads_per_table": ("busy", Text("1卓につき同時に{n}件の転送", "{n} files at once for one table")),
    "seat_requests_per_invite": (
        "limit",
        Text(
            "1つの招待リンクにつき{n}件の復帰申請。GMに、申請を処理するか招待リンクを作り直すよう頼んでください",
            "{n} requests through one invite. Ask the GM to answer them, or to renew the invites",
        ),
    ),
    "hello_seconds": ("too_slow", Text("hello まで{n}秒", "{n} seconds to say hello")),
    "upload_seconds": ("too_slow", Text("32 KiBの送信に{n}秒", "{n} seconds to send each 32 KiB of a request")),
    "quick_job_seconds": ("limit", Text("1件の処理に{n}秒", "{n} seconds for one job")),
    "long_job_seconds": ("limit", Text("1件の書き出しに{n}秒", "{n} seconds for one export")),
    "commands_per_second": ("rate_limit", Text("毎秒{n}件の操作", "{n} commands a second")),
    "reads_per_second": ("rate_limit", Text("毎秒{n}件の読み出し", "{n} reads a second")),
    "exports_per_second": ("rate_limit", Text("毎秒{n}件の書き出し", "{n} exports a second")),
    "seat_writing_per_second": ("rate_limit", Text("1席につき毎秒{n}バイトの記録", "{n} bytes a second from one seat")),
    "table_writing_per_second": ("rate_limit", Text("1卓につき毎秒{n}バイトの記録", "{n} bytes a second at one table")),
    "spare_writing_per_second": ("rate_limit", Text("予備の毎秒{n}バイトの記録", "{n} spare bytes a second")),
    "seat_pictures_per_second": (
        "rate_limit",
        Text("1席につき毎秒{n}バイトの画像", "{n} bytes of pictures a second from one seat"),
    ),
    "table_pictures_per_second": (
        "rate_limit",
        Text("1卓につき毎秒{n}バイトの画像", "{n} bytes of pictures a second at one table"),
    ),
    "requests_per_second": ("rate_limit", Text("毎秒{n}件のリクエスト", "{n} requests a second")),
    "seats_per_second": ("rate_limit", Text("毎秒{n}席の新規参加", "{n} new seats a second")),
    "seat_requests_per_second": ("rate_limit", Text("毎秒{n}件の復帰申請", "{n} requests for a seat a second")),
    "tables_per_second": ("rate_limit", Text("毎秒{n}卓の作成", "{n} new tables a second")),
    "failures_per_second": ("rate_limit", Text("毎秒{n}回の認証の失敗", "{n} wrong credentials a second")),
}
