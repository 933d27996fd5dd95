from playwright.sync_api import expect

from tests.support.browser import Seat


def test_fudge_dice_in_a_sentence_show_their_symbols(host, visit):
    player = visit().open(Seat.at_new_table(host, "plain").invite("Aki").link)
    player.box.fill("I leap [[4dF + 1]] across")
    player.box.press("Enter")
    line = player.line("I leap")
    expect(line).to_contain_text("(4DF+1)")
    expect(line.locator(".die")).to_have_count(4)
    assert set(line.locator(".die text").all_text_contents()) <= {"−", "0", "+"}
