import pytest

from takuroku_rules.games import game_named
from tests.support.table import refused


@pytest.mark.parametrize(
    ("fields", "code", "message"),
    [
        ({"type": "fly"}, "unknown_command", "no command “fly”"),
        ({"type": ["say"]}, "unknown_command", "no command"),
        ({"type": "say", "text": "2d6", "dice": [6, 6]}, "unknown_field", "no field “dice”."),
        ({"type": "say"}, "malformed", "“text” is needed"),
        ({"type": "say", "text": ""}, "malformed", "“text” is empty"),
        ({"type": "say", "text": 5}, "malformed", "“text” has a value that cannot be used"),
        ({"type": "say", "text": "x" * 10_001}, "limit", "“text” is longer than the limit of 10000"),
        ({"type": "add_effect", "character": "c1", "label": "x", "duration": 0}, "limit", "under the limit of 1"),
    ],
)
def test_a_malformed_command_is_refused_with_a_stable_code_and_the_field_at_fault(fields, code, message):
    with refused(code) as caught:
        game_named("plain").vocabulary.command(fields)
    assert message in str(caught.value)
