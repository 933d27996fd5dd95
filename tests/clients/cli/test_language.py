import locale

import pytest

from takuroku.cli.language import chosen
from tests.clients.cli.upkeep.conftest import takuroku  # noqa: F401


@pytest.mark.parametrize(
    ("variables", "system", "language"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "C", "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_MESSAGES": "en_GB.UTF-8"}, "C", "en"),
        ({"LC_MESSAGES": "en_GB.UTF-8", "LC_ALL": "ja"}, "C", "ja"),
        ({"LANG": "en_US.UTF-8"}, "Japanese_Japan.932", "en"),
        ({}, "Japanese_Japan.932", "ja"),
        ({}, "ja-JP", "ja"),
        ({}, "Javanese_Indonesia.1252", "en"),
        ({}, "C", "en"),
    ],
)
def test_the_variables_come_before_the_systems_locale(monkeypatch, variables, system, language):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr(locale, "setlocale", lambda _: system)
    assert chosen(None) == language


@pytest.mark.parametrize(
    ("command", "japanese", "english"),
    [
        ("roll 2d6>=7 --dice 3,4", "成功", "Success"),
        ("roll 2d6>=7 --dice 3,4 --json", "成功", "成功"),
        ("odds 2d6>=7", "成功", "Success"),
        ("roll hello", "ダイスコマンドではありません", "not dice notation"),
        ("verify nowhere.jsonl", "nowhere.jsonl が見つかりません", "No such file or directory: nowhere.jsonl"),
        ("serve --workers 2", "1つだけです", "takes one process"),
        ("tables remove none --yes", "ません", "no "),
    ],
)
async def test_answers_and_errors_follow_the_option_or_else_the_locale(
    takuroku,  # noqa: F811
    monkeypatch,
    command,
    japanese,
    english,
):
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("sys.set_int_max_str_digits", lambda _: None)
    assert english in (await takuroku(*command.split()))[1]
    assert japanese in (await takuroku(*command.split(), "--language", "ja"))[1]
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    assert japanese in (await takuroku(*command.split()))[1]
    assert english in (await takuroku(*command.split(), "--lang", "en"))[1]
