"""The Python client and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from takuroku.client import Client
    from takuroku.lobby import Lobby, Ticket
    from takuroku_events.refusal import Refusal

__all__ = ["Client", "Lobby", "Refusal", "Ticket"]

_HOMES = {
    "Client": "takuroku.client",
    "Lobby": "takuroku.lobby",
    "Refusal": "takuroku_events.refusal",
    "Ticket": "takuroku.lobby",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `takuroku roll` doesn't wait for the network libraries.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
