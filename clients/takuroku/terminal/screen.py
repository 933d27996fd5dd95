"""Handles what a player types at `takuroku play`, and prints what happens at the table."""

from collections.abc import Awaitable, Callable, Iterator
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct
from rich.console import Console
from rich.text import Text as Styled

from takuroku.client import Client
from takuroku.lobby import Lobby
from takuroku.terminal import notes
from takuroku.terminal.forms import Form
from takuroku.terminal.rendering import card_text, character_text, line_text, sanitized
from takuroku_events.log.findings import Finding, catalogue
from takuroku_events.refusal import Refusal
from takuroku_events.text import Language, Text
from takuroku_projections.views.table_view import CharacterView, Tab
from takuroku_projections.wire.lobby import SystemHelp
from takuroku_rules.core.game import ReadyMade
from takuroku_rules.display.lines import Line
from takuroku_rules.display.offers import Action, Card
from takuroku_rules.games import game_named

HELP = Text(
    """発言やダイスコマンド（2D6+1>=7、:HP-3）はそのまま入力します。
/do            いまできる操作の一覧        /do 番号   その操作を行う
/sheet         シートを見る                /as 名前   そのキャラクターとして発言（名前なしで解除）
/w 名前 本文   秘話を送る                  /tab 名前  タブを切り替える
/notes         メモ・ハンドアウトの一覧    /notes 番号 それを開く
/say 本文      ロールせず、そのまま発言する
/system        ダイスシステムのコマンド    /system ID ダイスシステムを変更（GM）
/help          この説明                    /quit      退出する""",
    """Type speech or dice notation (2D6+1>=7, :HP-3) as it is.
/do            list what you can do now    /do NUMBER  do it
/sheet         show the sheets             /as NAME    speak as that character (alone: as yourself)
/w NAME TEXT   whisper                     /tab NAME   change tab
/notes         list notes or handouts      /notes NUMBER  open it
/say TEXT      say it as it is, never as a roll
/system        the dice system's commands  /system ID  change the system (GM)
/help          this help                   /quit       leave""",
)
_ALARMS = {
    "weaker": (Text("注意：", "Weaker: "), "yellow"),
    "broken": (Text("!! 不正：", "!! Broken: "), "bold white on red"),
}
_NOT_LISTED = Text("/do の一覧にある番号を指定してください。", "Give a number from the list of /do.")
_NO_SYSTEM = Text(
    "この卓にダイスシステムはありません。IDの一覧は takuroku systems で表示できます。",
    "This table has no dice system. `takuroku systems` lists their ids.",
)
_NO_SUCH_NOTE = Text("/notes の一覧にある番号を指定してください。", "Give a number from the list of /notes.")
_AS_SPEECH = Text("そのまま発言するには、先頭に /say を付けます。", "To send it as speech, put /say in front.")


class _MenuItem(Struct):
    heading: Styled
    """One object for each group of items, because two characters or cards may read the same."""
    action: Action


class Screen:
    """One person's terminal. `ask` shows a prompt and returns what was typed."""

    client: Client

    def __init__(self, console: Console, language: Language, ask: Callable[[str], Awaitable[str]]) -> None:
        self._console, self._language = console, language
        self._form = Form(language, lambda prompt: ask(sanitized(prompt)), self._tell)
        self._say_options: dict[str, str] = {}
        self._listed: list[_MenuItem] = []
        self._my_turns: set[str] = set()
        self._verbs = {
            "/do": self._do,
            "/sheet": self._sheet,
            "/as": self._as,
            "/say": self._say,
            "/tab": self._tab,
            "/notes": self._notes,
            "/system": self._system,
        }

    def show_help(self) -> None:
        self._console.print(Styled(HELP[self._language], "dim"))

    def show_line(self, line: Line) -> None:
        tabs = msgspec.convert(self.client.view["tabs"], list[Tab]) if line.tab != "main" else []
        self._console.print(line_text(line, self._language, tabs))

    def show_alarm(self, alarm: Finding) -> None:
        label, style = _ALARMS[alarm.level]
        words = (label + Text.of(f"#{alarm.seq} ") + alarm.text)[self._language]
        self._tell(words, "dim" if catalogue()[alarm.code].quiet else style)

    async def announce_turns(self) -> None:
        """Runs until the seat is lost, listing a check's actions whenever it comes to wait for this seat."""
        while True:
            await self.client.until(lambda: self._waiting_cards() != self._my_turns)
            new, self._my_turns = self._waiting_cards() - self._my_turns, self._waiting_cards()
            if new:
                self._list(self._card_actions())

    async def handle_input(self, typed: str) -> None:
        verb, _, rest = typed.strip().replace("\u3000", " ", 1).partition(" ")
        try:
            if verb in self._verbs:
                await self._verbs[verb](rest.strip())
            elif verb.startswith("/") and not verb.startswith("//") and not await self._is_command(typed):
                self.show_help()
            elif verb:
                await self.client.say(typed, **self._say_options)
        except Refusal as refusal:
            self._tell(refusal.text[self._language], "red")
            if refusal.speech:
                self._tell(_AS_SPEECH[self._language], "dim")

    async def _is_command(self, typed: str) -> bool:
        """Whether the table takes this as a roll or a whisper. A mistyped `/verb` must not be posted as speech."""
        found = await self.client.preview({"type": "say", "text": typed, **self._say_options})
        return found.draws or all(line.said != typed or line.kind != "talk" for line in found.lines)

    def _waiting_cards(self) -> set[str]:
        cards = self.client.view["cards"].values()
        return {msgspec.json.encode(card).decode() for card in cards if card.get("my_turn")}

    async def _do(self, number: str) -> None:
        if not number:
            self._list(self._all_actions())
            for place, offered in enumerate(self._listed, 1):
                if offered.action.forecasts and not offered.action.fields:
                    await self._show_odds(offered.action.command, f"{place}: ")
            return
        if not (number.isdecimal() and 1 <= int(number[:9]) <= len(self._listed)):
            raise Refusal("malformed", _NOT_LISTED)
        action = self._listed[int(number) - 1].action
        command: dict[str, Any] | None = await self._form.fill(action)
        while command:
            try:
                await self._confirm_and_send(action, command)
                return
            except Refusal as refusal:
                # What was typed is kept for another try.
                if not action.fields:
                    raise
                command = await self._form.ask_again(action.fields, command, refusal.field or "", refusal.text)

    async def _confirm_and_send(self, action: Action, command: dict[str, Any]) -> None:
        if action.previews:
            preview = await self.client.preview(command)
            self._tell(Text("ログに書き込まれる内容：", "This will write:")[self._language], "bold")
            for line in preview.lines:
                self.show_line(line)
            command = command | {"seen": preview.seen}
        ask_first = (
            action.confirm or action.previews or (action.fields and action.forecasts and await self._show_odds(command))
        )
        if not ask_first or await self._form.confirm(Text("よろしいですか？", "Go ahead?")):
            await self.client.send(command)

    async def _show_odds(self, command: dict[str, Any], lead: str = "") -> bool:
        forecasts = await self.client.forecast(command)
        for forecast in forecasts:
            chances = [
                (self.client.game["outcomes"][outcome][self._language], odds)
                for outcome, odds in (forecast.get("outcomes") or {}).items()
            ]
            chances += [(risk["label"][self._language], risk["chance"]) for risk in forecast.get("risks", ())]
            figures = "  ".join(f"{label} {float(Fraction(chance)):.1%}" for label, chance in chances)
            self._tell(f"{lead}{forecast['label'][self._language]}  {figures}", "dim")
        return bool(forecasts)

    def _list(self, offers: Iterator[_MenuItem]) -> None:
        self._listed, heading = list(offers), None
        for place, offered in enumerate(self._listed, 1):
            if offered.heading is not heading:
                heading = offered.heading
                self._console.print(heading)
            action = offered.action
            cost = f" ({action.cost[self._language]})" if action.cost else ""
            self._tell(f"  /do {place}  {action.label[self._language]}{cost}", "cyan" if action.primary else "")
        if not self._listed:
            self._tell(Text("いまできる操作はありません。", "There is nothing to do just now.")[self._language])

    def _card_actions(self) -> Iterator[_MenuItem]:
        for card in msgspec.convert(list(self.client.view["cards"].values()), list[Card]):
            heading = card_text(card, self._language)
            yield from (_MenuItem(heading, action) for action in card.actions)

    def _all_actions(self) -> Iterator[_MenuItem]:
        view, characters = self.client.view, self._characters()
        yield from self._card_actions()
        of_game = [*view["actions"].values(), *view["attacks"].values()]
        heading = self._heading(Text("卓", "The table"))
        for action in msgspec.convert([*of_game, *view["session_actions"], *view["clock_actions"]], list[Action]):
            yield _MenuItem(heading, action)
        for shown in characters:
            heading = self._heading(Text.of(shown.character.name))
            yield from (_MenuItem(heading, action) for action in shown.actions.values())
        if view["seats"][self.client.ticket.seat]["role"] != "spectator":
            heading = self._heading(Text("サンプルキャラクターを使う", "Take a ready-made character"))
            for ready in msgspec.convert(self.client.game["ready_made"], list[ReadyMade]):
                take = {"type": "take_ready_made", "key": ready.key, "language": self._language}
                yield _MenuItem(heading, Action(ready.name, take))

    def _heading(self, text: Text) -> Styled:
        return Styled(sanitized(text[self._language]), "bold")

    def _characters(self) -> list[CharacterView]:
        return msgspec.convert(list(self.client.view["characters"].values()), list[CharacterView])

    async def _sheet(self, name: str) -> None:
        layout = game_named(self.client.game["name"]).layout
        for shown in self._characters():
            if name.casefold() in shown.character.name.casefold():
                self._console.print(character_text(layout, shown, self._language))

    async def _notes(self, number: str) -> None:
        found = await notes.fetch_notes(self.client)
        if number:
            if not (number.isdecimal() and 1 <= int(number[:9]) <= len(found)):
                raise Refusal("malformed", _NO_SUCH_NOTE)
            note = found[int(number) - 1]
            self._console.print(self._heading(Text.of(note.title)))
            for line in (await notes.fetch_text(self.client, note)).splitlines():
                self._tell(f"  {line}")
            actions = list(notes.actions_for(self.client, note))
        else:
            for place, note in enumerate(found, 1):
                self._tell(f"  /notes {place}  {note.title}")
            actions = [notes.WRITE] if self.client.view["seats"][self.client.ticket.seat]["role"] == "gm" else []
        if actions or not found:
            blank = Styled()
            self._list(_MenuItem(blank, action) for action in actions)

    async def _as(self, name: str) -> None:
        if name:
            own = {shown.character.id: shown.character.name for shown in self._characters() if shown.editable}
            self._say_options["character"] = _pick(name, own)
        else:
            self._say_options.pop("character", None)

    async def _tab(self, name: str) -> None:
        tabs = {tab["key"]: tab["label"][self._language] for tab in self.client.view["tabs"]}
        self._say_options["tab"] = _pick(name, tabs)

    async def _system(self, system: str) -> None:
        if system:
            await self.client.send({"type": "choose_system", "system": system})
        elif present := self.client.view.get("system"):
            answer = await Lobby(self.client.ticket.url).ask("GET", f"/api/systems/{present['id']}", None)
            found = msgspec.convert(answer, SystemHelp)
            self._tell(found.name[self._language], "bold")
            for line in found.help.splitlines():
                self._tell(line)
        else:
            self._tell(_NO_SYSTEM[self._language])

    async def _say(self, text: str) -> None:
        await self.client.say(text, speech=True, **self._say_options)

    def _tell(self, text: str, style: str = "") -> None:
        self._console.print(Styled(sanitized(text), style))


def _pick(typed: str, names: dict[str, str]) -> str:
    """The key of the one name that is, or begins with, what was typed."""
    wanted = typed.casefold()
    found = [key for key, name in names.items() if wanted in (key, name.casefold())]
    found = found or [key for key, name in names.items() if wanted and name.casefold().startswith(wanted)]
    if len(found) != 1:
        problem = Text("次のどれか1つを指定してください：{names}", "Name exactly one of: {names}")
        raise Refusal("malformed", problem.fill(names=", ".join(f"{name} ({key})" for key, name in names.items())))
    return found[0]
