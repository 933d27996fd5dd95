"""Attacks in every game: their results, what they keep hidden, what they remember, and rulings on them."""

import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, refused
from takuroku_projections.explain import explanation_of
from takuroku_rules.core.roll import Roll
from tests.support.archives import log_of
from tests.support.fights import Fight

pytestmark = pytest.mark.usefixtures("percentile")

CONTESTS = ("cthulhutech", "cypher", "steam", "percentile")
# For each game, the dice of a strong roll and of a weak one, for a character whose every number is 2.
STRONG = {"cthulhutech": [9, 10], "cypher": [9, 8], "steam": [6, 6], "percentile": [1], "plain": [6, 6]}
WEAK = {"cthulhutech": [2, 4], "cypher": [2, 3], "steam": [1, 2], "percentile": [60], "plain": [1, 2]}


def attack(table, seat, attacker, target, dice, **fields):
    """Declares it, and makes the attacker's roll. Returns that roll's `seq`."""
    game, command = table.game.name, {"type": "attack", "character": attacker, "target": target} | fields
    if game == "plain":
        return table.do(seat, command, dice, fair=True)[0].seq
    table.do(seat, command, [1, 1] if game == "steam" else None, fair=game == "steam")
    return roll(table, seat, dice)


def roll(table, seat, dice):
    seq = table.press(seat, "Defend" if table.game.name == "plain" else "Roll", dice)
    if any(action["label"]["en"] == "Accept" for action in table.offered(seat)):
        table.press(seat, "Accept")
    return seq


def hero_hits(table):
    game = table.game.name
    return attack(table, AKI, table.hero, table.ghoul, STRONG[game]), roll(table, GM, WEAK[game])


def rule(table, type, seq, **fields):
    table.do(GM, {"type": type, "seq": seq, "reason": "a slip"} | fields)


@pytest.mark.parametrize("place", ["stage", "open"])
@pytest.mark.parametrize("game", [*CONTESTS, "plain"])
def test_a_player_attacks_and_hits_and_the_damage_takes_no_typing(game, place):
    table = Fight(game, place=place)
    full = table.value(table.ghoul)
    hero_hits(table)
    assert "Hero hits Ghoul!" in table.texts(WATCHER)
    assert not any("wins" in text or "1. " in text for text in table.texts(WATCHER))

    table.press(AKI, "Roll damage", [5])
    table.press(GM, "Take 7 off Ghoul's")
    assert table.value(table.ghoul) == full - 7
    assert not table.state.checks
    assert table.view(BEN).clock.acted == (table.hero,)
    assert (str(full - 7) in table.seen_by(AKI)) == (place == "open")
    table.assert_verifies()


@pytest.mark.parametrize("game", [*CONTESTS, "plain"])
def test_a_monster_attacks_and_is_dodged(game):
    table = Fight(game)
    middling = {"steam": [3, 3], "percentile": [2]}.get(game, WEAK[game])
    attack(table, GM, table.ghoul, table.hero, middling)
    roll(table, AKI, STRONG[game])

    assert table.texts(WATCHER)[-1] == "Hero dodges Ghoul's attack."
    assert not any("Roll damage" in action["label"]["en"] for action in table.offered(GM))
    table.assert_verifies()


@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "steam", "plain"])
def test_the_defender_wins_a_tie(game):
    table = Fight(game)
    attack(table, AKI, table.hero, table.ghoul, [5, 3])
    roll(table, GM, [5, 4] if game == "plain" else [5, 3])
    assert "Ghoul dodges Hero's attack." in table.texts(AKI)


# The same total from other numbers: (might, dice) twice.
TWINS = {
    "cthulhutech": [(2, [7, 2]), (1, [8])],
    "cypher": [(2, [7, 3]), (3, [5, 3])],
    "steam": [(2, [3, 4]), (3, [2, 3])],
    "percentile": [(2, [40]), (7, [40])],
    "plain": [(2, [3, 4]), (4, [2, 3])],
}


@pytest.mark.parametrize("game", TWINS)
def test_players_cannot_tell_two_monsters_apart_whose_totals_are_the_same(game):
    seen = []
    for might, dice in TWINS[game]:
        table, steps = Fight(game, might=might), []
        if game == "plain":
            attack(table, GM, table.ghoul, table.hero, dice)
        else:
            table.press(GM, "Attack", [1, 1] if game == "steam" else None)
            table.say(GM, f":{table.health}+1", character=table.ghoul)
            steps.append(table.seen_by(AKI))
            roll(table, GM, dice)
        steps.append(table.seen_by(AKI))
        if game != "percentile":
            roll(table, AKI, WEAK[game])
        seen.append([*steps, table.seen_by(AKI), table.seen_by(WATCHER)])
        table.assert_verifies()
    assert seen[0] == seen[1]


def test_a_hidden_npc_rolls_its_real_numbers_less_the_dice_that_players_remove():
    table = Fight("cthulhutech", might=3)
    table.press(GM, "Attack")
    table.press(BEN, "Remove a die from Ghoul")
    table.press(GM, "Roll", [7, 2])
    assert "Ghoul rolls in secret: 10." in table.texts(AKI)


def test_a_hidden_npcs_heroism_does_not_show_in_its_attack():
    seen = []
    for command in {"type": "use_heroism"}, {"type": "set_param", "label": "note", "value": "none"}:
        table = Fight("cypher")
        table.do(GM, {"type": "set_points", "character": table.ghoul, "points": 1, "reason": "A boss"})
        table.do(GM, command | {"character": table.ghoul})
        table.press(GM, "Attack")
        (check,) = table.knowledge.public.checks.values()
        seen.append(check.sides)
    assert seen[0] == seen[1]


def test_the_gm_sees_the_real_numbers_and_odds_and_a_player_neither():
    table, twin = Fight("cypher", might=3), Fight("cypher", might=3, place="open")
    for each in table, twin:
        each.press(GM, "Attack")
    facts, odds = [], []
    for each, seat in (table, GM), (twin, GM), (table, AKI):
        (card,) = each.view(seat).cards.values()
        facts.append(card.sides[0].facts)
        odds.append(each.forecast(seat, card.actions[0].command))
    assert (facts[0], odds[0]) == (facts[1], odds[1])
    assert (facts[2], odds[2]) == ((), ())


@pytest.mark.parametrize("game", [*CONTESTS, "plain"])
def test_a_void_of_the_attack_takes_back_its_damage_and_may_order_it_anew(game):
    table = Fight(game)
    full, (blow, _) = table.value(table.ghoul), hero_hits(table)
    table.press(AKI, "Roll damage", [5])
    table.press(GM, "Take 7")
    rule(table, "void", blow, roll_again=True)

    assert table.value(table.ghoul) == full
    (check,) = table.state.checks.values()
    assert (check.concealed, check.attack.result) == (() if game == "plain" else (table.ghoul,), None)
    assert str(full - 7) not in table.seen_by(AKI)
    table.assert_verifies()


@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "steam", "plain"])
def test_a_correction_turns_a_hit_into_a_dodge_and_back(game):
    table = Fight(game)
    full, (blow, parry) = table.value(table.ghoul), hero_hits(table)
    table.press(AKI, "Roll damage", [5])
    table.press(GM, "Take 7")
    with refused("still_secret"):
        rule(table, "correct", parry, total=40)
    table.do(GM, {"type": "reveal", "seq": parry})
    rule(table, "correct", parry, total=40)
    assert "Ghoul dodges Hero's attack." in table.texts(AKI)
    assert table.value(table.ghoul) == full

    rule(table, "correct", blow, total=41)
    table.press(AKI, "Roll damage", [1])
    table.press(GM, "Take 3")
    assert table.value(table.ghoul) == full - 3
    table.assert_verifies()


def test_a_corrected_damage_roll_changes_the_button_and_then_the_resource():
    table = Fight()
    full, _ = table.value(table.ghoul), hero_hits(table)
    damage = table.press(AKI, "Roll damage", [5])
    rule(table, "correct", damage, total=4)
    table.press(GM, "Take 4")
    rule(table, "correct", damage, total=6)
    assert table.value(table.ghoul) == full - 6
    table.assert_verifies()


def test_a_hidden_npcs_damage_gives_its_total_and_not_its_formula():
    table = Fight()
    attack(table, GM, table.ghoul, table.hero, [6, 6])
    table.press(AKI, "It hits")
    table.press(GM, "Another roll", [4], using="1D13+4")
    table.press(GM, "Take 8 off Hero's HP")

    assert table.value(table.hero) == 12
    assert "1D13" not in table.seen_by(AKI)
    table.assert_verifies()


def test_again_turns_a_hit_into_a_dodge_before_the_damage():
    table = Fight("cypher")
    attack(table, GM, table.ghoul, table.hero, [7, 3])
    roll(table, AKI, [2, 3])
    assert any(action["label"]["en"] == "Roll damage" for action in table.offered(GM))
    table.press(AKI, "Again", [9, 3])
    assert not any(action["label"]["en"] == "Roll damage" for action in table.offered(GM))
    assert table.texts(AKI)[-1] == "Hero dodges Ghoul's attack."


def test_a_typed_attack_with_an_outcome_is_judged_by_it():
    table = Fight()
    attack(table, AKI, table.hero, table.ghoul, [80], using="1D100<=50")
    assert table.texts(AKI)[-1] == "Hero misses Ghoul."
    attack(table, AKI, table.hero, table.ghoul, [40])
    table.press(GM, "Another roll", [10], using="1D100<=30")
    assert table.texts(AKI)[-1] == "Ghoul dodges Hero's attack."


@pytest.mark.parametrize(
    ("using", "code"), [("Hello", "bad_notation"), (":HP-1D6", "bad_notation"), ("S2D6", "bad_secret_roll")]
)
def test_a_line_that_is_no_open_roll_is_refused_before_any_die(using, code):
    table = Fight()
    with refused(code) as caught:
        table.press(AKI, "Attack", using=using)
    assert caught.value.field == "using"


def test_forms_put_own_skills_first_and_remember_each_characters_choices():
    table = Fight("cypher")
    table.do(GM, {"type": "duplicate_character", "character": table.ghoul})
    first, second = table.view(GM).attacks.values()
    assert (first.command.using, [option.value for option in first.fields[1].options[:2]]) == (
        "Bite",
        ["Bite", "Dodge"],
    )

    table.do(
        GM, {"type": "attack", "character": table.ghoul, "target": table.healer, "using": "Bow", "defence": "Sword"}
    )
    first, again = table.view(GM).attacks.values()
    assert (first.command.using, first.command.target, again) == ("Bow", table.healer, second)
    table.do(GM, {"type": "attack", "character": second.command.character, "target": table.healer})
    assert table.texts(AKI)[-1] == "Ghoul B attacks Healer. (Bite against Sword)"


def test_a_players_log_verifies_after_the_gm_names_a_hidden_npcs_defence():
    table = Fight("steam")
    table.do(GM, {"type": "attack", "character": table.hero, "target": table.ghoul, "defence": "Bite"})
    table.assert_verifies()


def test_nobody_attacks_what_they_cannot_see_or_for_someone_else():
    table = Fight("cypher")
    lurker = table.add("Lurker", 5, hidden=True)
    for seat, attacker, target, code in (
        (AKI, table.hero, lurker, "unknown_character"),
        (GM, lurker, table.hero, "hidden_character"),
        (AKI, table.healer, table.ghoul, "not_yours"),
        (AKI, table.hero, table.hero, "same_character"),
    ):
        with refused(code):
            table.do(seat, {"type": "attack", "character": attacker, "target": target})
    with refused("forbidden"):
        table.press(AKI, "Attack", defence="Lore")


def test_the_fallen_neither_attack_nor_are_offered_as_targets():
    table = Fight()
    table.say(GM, ":HP=0", character=table.ghoul)
    assert not table.view(GM).attacks
    assert [option.label.en for option in table.view(AKI).attacks[table.hero].fields[0].options] == ["Healer"]


@pytest.mark.parametrize(("difficulty", "result"), [(0, "Hero hits Ghoul!"), (9, "Hero misses Ghoul.")])
def test_in_yuragi_an_attack_is_a_task_whose_difficulty_the_sd_names(difficulty, result):
    table = Fight("yuragi")
    table.press(AKI, "Attack")
    table.press(GM, "Another difficulty", difficulty=difficulty)
    assert len(table.state.checks) == 1
    table.press(AKI, "Submit", powers=[])
    while result not in table.texts(AKI):
        table.do(AKI, next(action for action in table.offered(AKI) if action.get("primary"))["command"])
    assert not any(check.attack for check in table.state.checks.values())

    blow = next(event.seq for event in table.events if isinstance(event, Roll))
    rule(table, "correct", blow, outcome="failure" if difficulty == 0 else "success")
    assert ({"Hero hits Ghoul!", "Hero misses Ghoul."} - {result}) <= set(table.texts(AKI))
    table.assert_verifies()


def test_a_player_can_strike_first_with_no_combat():
    table = Fight()
    table.do(GM, {"type": "end_combat"})
    offered = table.view(AKI).characters[table.hero].actions.values()
    (action,) = (action for action in offered if action.label.en == "Attack")
    table.do(AKI, action.command, [6, 6], fair=True)
    roll(table, GM, [1, 2])
    assert table.texts(AKI)[-1] == "Hero hits Ghoul!"


@pytest.mark.parametrize("game", ["cthulhutech", "cypher", "yuragi", "percentile"])
def test_a_player_asks_for_a_check_and_the_gm_gets_the_form_filled_in(game):
    table = Fight(game)
    skill = {} if game == "yuragi" else {"skill": "Stealth"}
    table.press(AKI, "Ask for a check", title="Slip past", **skill)
    with refused("out_of_turn"):
        table.do(AKI, {"type": "ask_for_check", "character": table.hero})
    answer = table.offered(GM)[0]
    table.do(
        GM, answer["command"] | {field["name"]: field["default"] for field in answer["fields"] if "default" in field}
    )

    (card,) = table.view(AKI).cards.values()
    assert "Slip past" in card.title.en
    assert card.my_turn
    assert game == "yuragi" or "Stealth" in table.texts(AKI)[-1]
    table.assert_verifies()


def test_a_dice_system_judges_the_attack_and_rolls_the_damage():
    table = Fight()
    table.do(GM, {"type": "choose_system", "system": "Cthulhu"})
    palette = "CCB<=63 噛みつき攻撃\n1D6+2 ダメージ"
    table.do(GM, {"type": "describe_character", "character": table.ghoul, "palette": palette})
    table.press(GM, "Attack", [40])
    table.press(AKI, "Another roll", [90], using="CCB<=30 回避")
    table.press(GM, "Roll damage", [3])
    table.press(GM, "Take 5")

    assert table.value(table.hero) == 15
    assert "<=63" not in table.seen_by(AKI)
    table.assert_verifies()


def test_sword_worlds_palette_needs_no_typing():
    table = Fight()
    table.do(GM, {"type": "choose_system", "system": "SwordWorld2.5"})
    table.do(GM, {"type": "describe_character", "character": table.hero, "palette": "2d+5 命中力\nk20[10]+4 ソード"})
    table.press(AKI, "Attack", [3, 4])
    roll(table, GM, [5, 5])
    table.press(AKI, "Roll damage", [3, 4])
    table.press(GM, "Take 9 off")  # A rating of 20 gives 5 for a roll of 7.
    table.assert_verifies()


def test_a_roll_typed_for_one_monster_is_offered_to_its_copies_and_to_no_other():
    table = Fight()
    wolves = table.add("Wolf", 9, hidden=True, palette=""), table.add("Rat", 9, hidden=True, palette="")
    for each in wolves:
        table.do(GM, {"type": "place_character", "character": each, "place": "stage"})
    table.do(GM, {"type": "duplicate_character", "character": wolves[0]})
    attack(table, GM, wolves[0], table.hero, [1, 2], using="2D6+7")
    usual = {action.label.en: action.command.using for action in table.view(GM).attacks.values()}
    assert (usual["Attack (Wolf B)"], usual["Attack (Rat)"]) == ("2D6+7", None)


def test_a_revealed_roll_in_an_attack_can_be_explained_to_a_player():
    table = Fight("cypher")
    _, parry = hero_hits(table)

    def explained():
        with log_of(table, AKI) as log:
            return explanation_of(log, parry)

    assert "Dodge" not in repr(explained().sections)
    table.do(GM, {"type": "reveal", "seq": parry})
    assert (explained().seq, explained().line.total) == (parry, 7)
