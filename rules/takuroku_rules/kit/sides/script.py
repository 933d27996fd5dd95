"""Helpers that make the usual commands of a game's demo."""

from collections.abc import Iterator
from typing import Any

from takuroku_rules.core.command import Command
from takuroku_rules.core.scene import Actor, Cue, Stage
from takuroku_rules.kit.sides.check import SidedCheck
from takuroku_rules.kit.sides.commands import OnSide
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.sessions import StartSession


class Script:
    """Each cue is made from the current state, so make it just before it is yielded."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.words = stage, stage.words

    def begin(self, title: str, aki: str, ben: str, *npcs: Command) -> Iterator[Cue]:
        """The players take those ready-made characters, and the session starts."""
        yield Cue("aki", TakeReadyMade(aki, self.stage.language))
        yield Cue("ben", TakeReadyMade(ben, self.stage.language))
        yield from (Cue("gm", command) for command in (*npcs, StartSession(title)))

    def ids(self, *actors: Actor) -> tuple[str, ...]:
        return tuple(self.stage.character(actor).id for actor in actors)

    def say(self, actor: Actor, ja: str, en: str) -> Cue:
        """A player speaks as their character."""
        return Cue(actor, Say(self.words(ja, en), character=None if actor == "gm" else self.ids(actor)[0]))

    def narrate(self, ja: str, en: str) -> Cue:
        return Cue("gm", Say(self.words(ja, en), narration=True))

    def check(self, actor: Actor) -> Any:
        """The latest open check with sides that the actor's character is in, or None."""
        (character,) = self.ids(actor)
        return next((c for c in reversed(self.stage.open_checks(SidedCheck)) if character in c.characters()), None)

    def side(self, actor: Actor) -> Any:
        return self.check(actor).side(self.ids(actor)[0])

    def use(self, actor: Actor, command: type[OnSide], **fields: Any) -> Cue:
        return Cue(actor, command.on(self.check(actor), self.side(actor), **fields))

    def play_out(
        self, actor: Actor, roll: type[OnSide], option: type[OnSide] | None, accept: type[OnSide]
    ) -> Iterator[Cue]:
        """Roll, use the option after a miss, and accept."""
        check = self.check(actor).id
        for command in roll, option, accept:
            if check not in self.stage.state.checks or self.side(actor).stands:
                return
            if command and (command is not option or self.side(actor).outcome == "failure"):
                yield self.use(actor, command)
