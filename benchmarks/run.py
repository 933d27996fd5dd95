"""How much work a run does, and where it keeps its files."""

from pathlib import Path
from tempfile import mkdtemp

from msgspec import Struct


class Scale(Struct, frozen=True):
    tables: int = 100
    rounds: int = 5
    """Each server has a turn in each round. One more comes first, to warm up, and is not counted."""
    turn_seconds: float = 2
    spectators: int = 1_000
    lone_rolls: int = 200
    phone_rolls: int = 300
    stay_seconds: float = 30
    """About how long a phone stays awake, and then asleep."""
    idle_sockets: int = 5_000
    short_log: int = 1_000
    middle_log: int = 100_000
    long_log: int = 1_000_000
    starts: int = 15
    many_characters: int = 60
    changes: int = 40
    change_rounds: int = 30
    visits: int = 3
    link_bits_per_second: int = 400_000
    link_round_trip: float = 0.15
    feature_sizes: tuple[float, ...] = (1, 10)
    """Multiples of a usual group's size."""


FULL = Scale()
QUICK = Scale(
    tables=4,
    rounds=0,
    turn_seconds=0.1,
    spectators=10,
    lone_rolls=3,
    phone_rolls=3,
    stay_seconds=1,
    idle_sockets=12,
    short_log=200,
    middle_log=400,
    long_log=1_200,
    starts=0,
    many_characters=7,
    changes=4,
    change_rounds=0,
    visits=0,
    link_bits_per_second=100_000_000,
    link_round_trip=0,
    feature_sizes=(0.1,),
)


class Run(Struct, frozen=True):
    scale: Scale
    folder: Path

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.folder))
