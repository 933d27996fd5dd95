"""How commands answer: their exit statuses, and JSON."""

import sys
from typing import Annotated

import msgspec
import typer

CHECK_FAILED = 1
UNUSABLE_INPUT = 2

JsonOption = Annotated[bool, typer.Option("--json", help="Answer in JSON.")]


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()
