"""Words and turns of phrase that every game uses."""

from takuroku_events.text import Text

ATTRIBUTE = Text("能力値", "Attribute")
DECLARED = Text("宣言", "Declared")
RULE = Text("ルール", "Rule")
HOUSE_RULE = Text("ハウスルール", "House rule")


def aside(note: Text | str) -> Text:
    return Text("（{note}）", " ({note})").fill(note=note)


def noted(value: object, note: Text | str) -> Text:
    return Text.of("{value}").fill(value=value) + aside(note)


def titled(title: Text | str, text: Text | str) -> Text:
    return (Text("{title}：{text}", "{title}: {text}") if title else Text.of("{text}")).fill(title=title, text=text)


def for_character(name: str) -> Text:
    """Ends a button's label, where it could be anyone's."""
    return Text("（{name}）", " for {name}").fill(name=name)
