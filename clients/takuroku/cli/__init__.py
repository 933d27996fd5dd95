"""The command line (contract 3). Each command is the function `run` of a module here, imported only when used."""

import sys
from importlib import import_module

import typer

from takuroku_events.refusal import Refusal

COMMANDS = {
    "serve": "serve",
    "play": "play",
    "demo": "demo",
    "roll": "roll",
    "odds": "odds",
    "sheet": "sheet",
    "verify": "verify",
    "audit": "audit",
    "replay": "replay",
    "export": "export",
    "import": "import_archive",
    "backup": "backup",
    "restore": "restore",
    "check": "check",
    "rebuild": "rebuild",
    "move": "move",
    "tables": "tables",
}
UNUSABLE_INPUT = 2


def main() -> None:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Takuroku (卓録): play tabletop sessions live, replay them and audit every roll.")(lambda: None)
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    for name in asked or COMMANDS:
        command = import_module(f"{__name__}.{COMMANDS[name]}").run
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    try:
        app()
    except (Refusal, OSError) as problem:
        print(f"takuroku: {problem}", file=sys.stderr)
        sys.exit(UNUSABLE_INPUT)
