"""The odds lab in a real browser."""

from playwright.sync_api import expect

import latchwork
from latchwork.wording.numbers import percent


def expect_chance(page, task, within=None, **options):
    chance = latchwork.odds(latchwork.task(task, **options), within=within).success
    expect(page.locator("#chance")).to_have_text(f"Success: {percent(chance)} with best play")
    return chance


def test_the_figures_follow_the_form_and_the_address_holds_the_question(stranger, visit):
    lab = visit(stranger, "/lab")
    task, options = (
        "pathfinder2e pick-lock",
        {"bonus": 9, "dc": 25, "successes": 4, "spare_picks": 1},
    )
    lab.get_by_label("Task").select_option(task)
    expect(lab.locator("#endings")).to_contain_text("The lock opens")
    curve = lab.locator(".trace").get_attribute("d")

    lab.get_by_label("Bonus slider").fill("9")
    lab.get_by_label("Deadline").fill("1 min")
    chance = expect_chance(lab, task, "1 min", **options)
    expect(lab.locator("#endings")).to_contain_text("given up")
    expect(lab.locator(".trace")).not_to_have_attribute("d", curve)
    expect(lab.locator(".heat [aria-current]")).to_have_text(percent(chance, 0))

    lab.locator("""[data-at='{"bonus": 11, "dc": 22}']""").click()
    options |= {"bonus": 11, "dc": 22}
    expect_chance(lab, task, "1 min", **options)
    lab.wait_for_url("**dc=22**")
    expect_chance(visit(stranger, lab.url[lab.url.index("/lab") :]), task, "1 min", **options)


def test_a_wrong_value_is_named_and_can_be_put_right(stranger, visit):
    lab = visit(stranger, "/lab?task=points+disable&dex=4")
    dex = lab.get_by_role("spinbutton", name="DEX")
    dex.fill("400")
    expect(lab.locator("#answer")).to_contain_text("“DEX” must be a whole number")
    dex.fill("0")
    expect_chance(lab, "points disable")


def test_the_theme_can_be_switched_and_is_remembered(stranger, visit):
    lab = visit(stranger, "/lab")
    light = lab.evaluate("getComputedStyle(document.body).backgroundColor")
    lab.get_by_role("button", name="light and dark").click()
    lab.reload()
    expect(lab.locator("body")).not_to_have_css("background-color", light)
