"""A check that is amended after it fails, in a small game with a d20, a reroll and a spare die."""

from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar

import pytest

import latchwork
from latchwork import game
from latchwork.play.rolling import Total
from latchwork.testing.promises import moves, outline
from latchwork.wording.entries import roll_text

DONE = game.End("done", "It is safe.", "Rule", True)
SPRUNG = game.End("sprung", "It goes off.", "Rule")
ACCEPT, REROLL, ADD = (game.Action(id, id, "So be it.") for id in ("accept", "reroll", "add"))


class Work(game.State, frozen=True):
    reroll: bool
    spare: int
    passed: int = 0
    miss: game.Miss | None = None
    using: str = ""


class Disarm(game.Task[Work], frozen=True, kw_only=True):
    name = "toy disarm"
    summary = "Disarm it."
    action_ids = (ACCEPT.id, REROLL.id, ADD.id)
    cost_weights: ClassVar = {"help": 1}

    dice: Annotated[game.Dice, game.DiceNotation("The dice.", any_kind=True)]
    bonus: Annotated[int, game.Whole("The bonus.", -5, 20)]
    dc: Annotated[int, game.Whole("The DC.", 1, 30)]
    reroll: Annotated[bool, game.Flag("One reroll is held.")] = False
    spare: Annotated[int, game.Whole("The sides of the die that is held.", 0, 12)] = 0
    needed: Annotated[int, game.Whole("The checks to pass.", 1, 3)] = 1
    margin_to_spring: Annotated[int, game.Whole("The miss that springs it.", 1, 9)] = 1

    def start(self):
        return Work(self.reroll, self.spare)

    def simplified(self, state):
        return state.but(miss=state.miss and self.check().simplified(state.miss, sides=self.spare))

    def step(self, state):
        if state.passed == self.needed:
            return DONE
        if not state.miss:
            check = self.check(state.reroll, bool(state.spare))
        elif state.using == REROLL.id:
            check = self.check().rerolled(state.miss, "Reroll")
        elif state.using == ADD.id:
            check = self.check().added_to(state.miss, "Spare", self.spare)
        else:
            return game.Choice("Amend it?", list(self.offers(state)))
        return game.Roll(check, partial(self.settle, state), may_stop=not state.miss)

    def offers(self, state):
        spend = partial(game.Move, consequences=(game.Spent("help"),))
        yield ACCEPT, self.settle(state, game.Result(state.miss.tier))
        if state.miss.may_reroll:
            yield REROLL, spend(state.but(reroll=False, using=REROLL.id))
        if state.miss.may_add:
            yield ADD, spend(state.but(spare=0, using=ADD.id))

    def settle(self, state, result):
        if result.miss:
            return game.Move(state.but(miss=result.miss, using=""))
        after = Work(state.reroll, state.spare, state.passed + (result.tier == "pass"))
        return game.Move(SPRUNG if result.tier == "spring" else after, game.ROUND)

    @game.cached_method
    def check(self, may_reroll=False, may_add=False):
        def grade(_, total):
            short = self.dc - total
            return game.Result(
                "pass" if short <= 0 else "miss" if short < self.margin_to_spring else "spring"
            )

        return game.AmendableCheck(
            "Tools",
            self.dice,
            grade,
            may_reroll=may_reroll,
            may_add=may_add,
            modifiers={"skill": self.bonus},
            dc=self.dc,
            tiers=("spring", "miss", "pass"),
            passing=("pass",),
        )


def disarm(dice, bonus=0, dc=20, **more):
    return Disarm(dice=game.Dice.parse(dice), bonus=bonus, dc=dc, **more)


def all_states(task, simple):
    states = [task.start()]
    seen = set(states)
    for state in states:
        places = (move.to for move in moves(task.step(state)).values())
        found = {simple(to) for to in places if isinstance(to, Work)} - seen
        seen |= found
        states += found
    return states


@pytest.mark.parametrize(
    ("task", "chance"),
    [
        (disarm("2d20kh1 + d4", 1, 20, reroll=True, spare=10), "1343/1600"),
        (disarm("d20 + d4", 8, 18, reroll=True, spare=8, needed=2), "116829/128000"),
        (disarm("d20 reroll one 1, at least 10", 1, 20, reroll=True), "389/2000"),
        (disarm("2d20kl1 reroll one 1 + d4", 15, 25, reroll=True, spare=10), "1537671/1600000"),
        (disarm("2d20kl1", 6, 25, reroll=True, spare=10, needed=3), "18361/80000000"),
        (disarm("2d20kl1", 3, 20, spare=8, needed=2, margin_to_spring=5), "75283/4840000"),
        (disarm("2d20kh1 reroll one 1 + d4", 3, 15, margin_to_spring=5), "13423/14040"),
    ],
)
def test_the_chances_are_those_that_were_worked_out_apart_from_this_code(task, chance):
    assert latchwork.odds(task).success == Fraction(chance)


@pytest.mark.parametrize("dc", [6, 9])
@pytest.mark.parametrize("dice", ["2d6kl1 at least 3 + d2", "3d6kh1 - d2", "3d6kl1", "d6 + d2+1"])
def test_a_simplified_miss_has_the_same_future_and_fits_json(dice, dc):
    task = disarm(dice, dc=dc, reroll=True, spare=3, margin_to_spring=2)
    for state in all_states(task, lambda state: state):
        simple = task.simplified(state)
        assert task.simplified(simple) == simple
        assert outline(task.step(state), task.simplified) == outline(
            task.step(simple), task.simplified
        )
        assert task.load_state(task.dump_state(state)) == state


def test_every_help_at_once_makes_few_states():
    task = disarm("2d20kh1 reroll one 1, at least 10 + d4", 3, 25, reroll=True, spare=12)
    assert len(all_states(task, task.simplified)) < 250


def test_sums_too_low_for_the_spare_die_are_one_state():
    task = disarm("2d20kl1 + d4", 3, 28, reroll=True, spare=12)
    assert len(all_states(task, task.simplified)) < 1000


def played(task, *steps):
    attempt = latchwork.Attempt(task)
    for step in steps:
        attempt.choose(step) if step in task.action_ids else attempt.roll(step)
    return [roll_text(entry.roll) for entry in attempt.log if entry.roll]


def test_each_amendment_shows_the_dice_that_stand():
    task = disarm("2d20kl1 at least 10 + d4 (Guidance)", 2, 22, reroll=True, spare=8)
    assert played(task, "13 4 3", "add", 2, "reroll", 19) == [
        "Tools: (2d20 keep lowest 1, at least 10) + 1d4 (Guidance) [13, 4, 3] → 10 + 3 + 2 skill"
        " = 15 against DC 22: Spring.",
        "Spare: 1d8 [2] + 13 already rolled + 2 skill = 17 against DC 22: Spring.",
        "Reroll, with 13 on the other d20: 1d20 at least 10, at most 13 [19] → 13 + 3 Guidance"
        " + 2 Spare + 2 skill = 20 against DC 22: Spring.",
    ]
    assert played(task, "13 4 3", "reroll", 12, "add", 5)[-1] == (
        "Spare: 1d8 [5] + 15 already rolled + 2 skill = 22 against DC 22: Pass."
    )


@pytest.mark.parametrize(("answer", "reason"), [("spring", "give its dice"), (Total(9), "faces")])
def test_a_failure_that_may_be_rerolled_needs_its_dice(answer, reason):
    with pytest.raises(latchwork.BadInput, match=reason):
        played(disarm("d20 + d4", reroll=True), answer)


def test_a_total_is_enough_where_it_tells_what_stands():
    assert played(disarm("d20 + d4", reroll=True), Total(21))[0].endswith("Pass.")
    assert "+ 9 already" in played(disarm("d20 + d4", spare=6), Total(9), "add", 1)[1]
    assert played(disarm("d20", reroll=True), Total(9), "reroll", 20)[1].endswith("Pass.")
