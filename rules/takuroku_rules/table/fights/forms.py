"""The forms with which a seat attacks, asks for a check, or answers such a request."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.core.state import Character
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.offers import Action, Field, Option, offer, options
from takuroku_rules.display.phrases import noted
from takuroku_rules.table.characters.stage import has_fallen
from takuroku_rules.table.fights.attacks import DeclareAttack, usual_attack, usual_difficulty
from takuroku_rules.table.fights.choices import line_options, skill_options
from takuroku_rules.table.fights.requests import AskForCheck, CheckRequest
from takuroku_rules.table.rounds import fighters_oldest_first, turn_order
from takuroku_rules.values.limits import MAX_PARTY

_ATTACK = Text("攻撃", "Attack")
_SKILL = Text("技能", "Skill")


def attack_actions(view: Viewpoint) -> dict[str, Action]:
    """In a combat, one for each of the seat's fighters who is still up, by the fighter's id and in turn order."""
    if not view.in_combat:
        return {}
    up, played = view.part(_standing), {character.id for character in view.own_characters()}
    own = [key for key in turn_order(view) if key in played and key in up][:MAX_PARTY]
    is_named = view.is_gm or len(own) > 1
    return {key: view.part(_attack_on_anyone, key, is_named) for key in own} if len(up) > 1 else {}


def first_strike(view: Viewpoint, character: str) -> tuple[Action, ...]:
    """With no combat, a player's sheet has the attack while an NPC is in sight. The GM can start a combat instead."""
    if view.is_gm or view.in_combat or not view.part(_sees_an_npc):
        return ()
    return (_attack_on_anyone(view, character, False),)


def _sees_an_npc(view: Viewpoint) -> bool:
    return any(_is_npc(view, key) for key in view.part(_standing))


def _attack_on_anyone(view: Viewpoint, key: str, is_named: bool) -> Action:
    attacker = view.character(key)
    others = [target for target in view.part(_targets, attacker.is_npc) if target.value != key]
    action = _attack_form(view, attacker, tuple(others[:MAX_PARTY]))
    return replace(action, label=noted(_ATTACK, attacker.name)) if is_named else action


def _targets(view: Viewpoint, for_npc: bool) -> tuple[Option, ...]:
    """Foes come first."""
    keys = sorted(view.part(_standing), key=lambda key: _is_npc(view, key) == for_npc)
    return options((key, (view.state.figures.get(key) or view.character(key)).name) for key in keys)


def _standing(view: Viewpoint) -> tuple[str, ...]:
    return tuple(key for key in fighters_oldest_first(view) if not _is_down(view, key))


def ask_actions(view: Viewpoint) -> Iterator[Action]:
    own = view.own_characters() if view.game.takes_requests and not view.is_gm else []
    for character in own:
        if not CheckRequest.open_for(view, character.id):
            yield view.part(_ask_form, character.id, len(own) > 1)


def _ask_form(view: Viewpoint, key: str, is_named: bool) -> Action:
    character = view.character(key)
    fields = [Field("title", Text("やりたいこと", "What you try to do"), optional=True)]
    if skills := skill_options(view, character):
        fields.append(Field("skill", _SKILL, options=skills))
    usual = character.choices.get("skill") or next((str(skill.value) for skill in skills), None)
    label = Text("判定を申し出る", "Ask for a check")
    return offer(noted(label, character.name) if is_named else label, AskForCheck(key, usual), *fields)


def answer_to(view: Viewpoint, request: CheckRequest) -> Iterator[Action]:
    """The GM's usual form for that character, filled in from the request."""
    if not view.is_gm:
        return
    character = view.character(request.character)
    if target := view.state.in_sight().get(request.target or ""):
        form = _attack_form(view, character, options([(target.id, target.name)]))
        assert isinstance(form.command, DeclareAttack)
        usual = Text("難易度{n}", "difficulty {n}").fill(n=form.command.difficulty)
        yield offer(Text("攻撃を認める", "Allow the attack"), form.command, cost=usual, primary=True)
        yield replace(form, label=Text("難易度を変える", "Another difficulty"))
    elif not request.target:
        action = next(view.game.character_actions(view, character))
        asked = {"skill": request.skill, "using": request.skill, "title": request.title}
        fields = [replace(field, default=asked.get(field.name) or field.default) for field in action.fields]
        yield replace(action, fields=tuple(fields), primary=True)


def _attack_form(view: Viewpoint, attacker: Character, targets: tuple[Option, ...]) -> Action:
    rules, last = view.game.attacks, attacker.choices.get("target")
    fields = [Field("target", Text("相手", "Target"), "choice", targets)]
    command = DeclareAttack(attacker.id, str(next((t for t in targets if t.value == last), targets[0]).value))
    if rules is None:
        fields.append(Field("using", Text("ダイスコマンド", "The roll"), options=view.part(_attack_lines, attacker.id)))
    elif skills := skill_options(view, attacker):
        fields.append(Field("using", _SKILL, options=skills))
        if view.is_gm:
            hint = Text("空欄なら前回と同じ（最初は{usual}）", "Empty takes the last one used, at first {usual}")
            label, hint = Text("相手の技能", "The target's skill"), hint.fill(usual=view.term(rules.defence))
            fields.append(Field("defence", label, hint=hint, optional=True, rare=True))
    if view.is_gm and rules and rules.difficulty is not None:
        fields.append(Field("difficulty", Text("難易度", "Difficulty"), "number"))
        command = replace(command, difficulty=usual_difficulty(rules, attacker))
    return offer(_ATTACK, replace(command, using=view.part(_usual_attack, attacker.id) or None), *fields)


def _attack_lines(view: Viewpoint, character: str) -> tuple[Option, ...]:
    """A part of its own, as is the next, because both read a whole palette."""
    return line_options(view.character(character), "attack")


def _usual_attack(view: Viewpoint, character: str) -> str:
    return usual_attack(view, view.character(character))


def _is_npc(view: Viewpoint, fighter: str) -> bool:
    return fighter in view.state.figures or view.character(fighter).is_npc


def _is_down(view: Viewpoint, fighter: str) -> bool:
    figure = view.state.figures.get(fighter)
    return figure.fallen if figure else view.derived(_has_fallen, fighter)


def _has_fallen(view: Viewpoint, character: str) -> bool:
    return has_fallen(view, view.character(character))
