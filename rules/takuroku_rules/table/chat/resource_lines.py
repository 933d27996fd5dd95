"""A change to a resource that is typed in the chat box, such as `:HP-1D6`."""

from msgspec.structs import replace

from takuroku_events.log.audience import GM_ONLY
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import Events
from takuroku_rules.core.state import Character
from takuroku_rules.notation.resource import ResourceCommand
from takuroku_rules.table.characters.resources import set_resource, typed_reason
from takuroku_rules.table.chat.free_rolls import FreeTerms, free_roll
from takuroku_rules.table.chat.messages import Voice

_RESOURCE_IS_PUBLIC = Text(
    "リソースの変更は全員に見えます。秘話やシークレットにせず、通常のタブから送ってください。",
    "Everyone sees a change to a resource, so send it openly, in an open tab.",
)


def change_resource(context: Context, voice: Voice, line: str, character: Character, change: ResourceCommand) -> Events:
    if (voice.to or change.secret) and not character.hidden:
        raise Refusal("not_private", _RESOURCE_IS_PUBLIC)
    terms = FreeTerms(text=change.expression, resource=change.label)
    if change.draws:
        rolled = free_roll(context, replace(voice, to=GM_ONLY if character.hidden else None), line, terms)
        yield rolled
        amount = rolled.total or 0
    else:
        amount = change.amount.roll(context.dice(terms)).total or 0
    now = character.sheet.resources[change.label].value
    value = {"+": now + amount, "-": now - amount, "=": amount}[change.operator]
    always = change.operator == "=" and change.draws and context.version.table > 1
    yield from set_resource(character, change.label, value, typed_reason(change.comment), always=always)
