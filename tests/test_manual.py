"""The manual says what the product does."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from takuroku.testing import AKI, Table
from takuroku_events.fairness.dice import FairDice
from takuroku_rules.games import all_games, game_named
from takuroku_rules.notation.palette import read_line
from takuroku_rules.table.characters.roster import TakeReadyMade
from takuroku_rules.table.chat.variables import variables_of
from tests.support.server import TAKUROKU

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
GAMES = [game for game in all_games() if game.name != "plain"]


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = text_of("README.md") + text_of("README.ja.md")
    assert [page.name for page in PAGES if page.name not in listed] == []


@pytest.mark.parametrize("game", [game_named("plain"), *GAMES], ids=lambda game: game.name)
def test_every_command_that_a_seat_can_send_is_in_the_manual(game):
    manual = text_of("docs/commands.md") + (text_of(f"docs/games/{game.name}.md") if game in GAMES else "")
    sent = [name for name, command in game.vocabulary.commands.items() if not command.internal]
    assert [name for name in sent if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_quick_form_in_a_games_page_rolls(game):
    examples = re.findall(rf"`(S?\d+{game.quick.die}[^`]*)`", text_of(f"docs/games/{game.name}.md"))
    assert examples
    values = variables_of(game.layout, Table(game.name).do(AKI, TakeReadyMade(game.ready_made[0].key))[0].character)
    for example in examples:
        assert read_line(example, values, "", game.quick)[1].roll(FairDice("00", "00")).text


@pytest.mark.parametrize("readme", ["README.md", "README.ja.md"])
def test_the_readmes_examples_work(readme, tmp_path):
    examples = re.findall(r"^takuroku (.*)", text_of(readme), re.MULTILINE)
    assert examples
    for example in examples:
        arguments = shlex.split(example, comments=True)
        assert subprocess.run([TAKUROKU, *arguments], cwd=tmp_path, capture_output=True, check=True).stdout
