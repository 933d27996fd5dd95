"""Finds a game's commands, events and checks in the modules that define them."""

from collections.abc import Iterable
from types import ModuleType
from typing import TypeVar

from msgspec import Struct

S = TypeVar("S", bound=Struct)


def members_of(modules: Iterable[ModuleType]) -> list[object]:
    """In the order of definition and not of import, because a card's buttons follow that order."""
    found = [(member, module.__name__) for module in modules for member in vars(module).values()]
    found.sort(key=lambda pair: getattr(pair[0], "__module__", None) != pair[1])
    return [member for member, _ in found]


def by_tag(members: list[object], base: type[S]) -> dict[str, type[S]]:
    """The subclasses of `base` that were given a tag. The others are base classes, whose tag is just their name."""
    kinds = (member for member in members if isinstance(member, type) and issubclass(member, base))
    found: dict[str, type[S]] = {}
    for kind in kinds:
        tag = str(kind.__struct_config__.tag)
        if tag != kind.__name__ and found.setdefault(tag, kind) is not kind:
            raise TypeError(f"{kind.__name__} and {found[tag].__name__} are both tagged {tag!r}")
    return found
