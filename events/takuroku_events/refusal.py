"""The exception for every request that is refused."""

from takuroku_events.text import Text


class Refusal(Exception):
    """A request that changed nothing. `code` is stable, for programs; `text` tells a person what to do."""

    def __init__(self, code: str, text: Text, *, retry: bool = False, field: str | None = None) -> None:
        super().__init__(f"{field}: {text.en}" if field else text.en)
        self.code = code
        self.text = text
        self.retry = retry
        """Whether the very same request may succeed later."""
        self.field = field
        """The command's field that is at fault, as a path such as `sides.1.modifier`."""
        self.speech = False
        """For a line of chat: whether it could be sent as speech instead."""

    def __reduce__(self) -> tuple[object, ...]:
        """Lets a job's process raise a refusal. Subclasses take other arguments, so they arrive as `Refusal`."""
        return Refusal, (self.code, self.text), vars(self)
