"""Playing a task with scripted dice, and reading off what happened."""

import latchwork
from latchwork import Attempt, Choice, HouseRules
from tests.support import ScriptedDice


def maker(name, **usual):
    """Makes the task `name` from `usual` options, further ones, and its ruleset's `house` table."""

    def make(house=None, **options):
        rules = HouseRules({name.split()[0]: house or {}})
        return latchwork.task(name, rules=rules, **{**usual, **options})

    return make


def play(task, *script, **how):
    """An attempt after `script`: action ids or tiers as text, and the faces that dice show."""
    dice = ScriptedDice()
    attempt = Attempt(task, dice=dice, **how)
    for item in script:
        if isinstance(attempt.step, Choice):
            attempt.choose(item)
        elif isinstance(item, str):
            attempt.roll(item)
        else:
            dice.faces = [item] if isinstance(item, int) else list(item)
            attempt.roll()
            assert not dice.faces, f"{item} is more dice than were rolled"
    return attempt


def offered(attempt):
    return [action.id for action in attempt.actions]


def details(attempt):
    return {action.id: action.detail for action in attempt.actions}


def last_roll(attempt):
    return [entry.roll for entry in attempt.log if entry.roll][-1]


def events(attempt):
    return [event.id for entry in attempt.log for event in entry.events]


def gauges(attempt):
    return {gauge.label: gauge.value for gauge in attempt.progress}


class Scene:
    def __init__(self, game, *records):
        self.rules = game.settings
        self.records = {record.name: record for record in records}

    def linked(self, name, kind):
        return self.records[name]

    def all(self, kind):
        return [record for record in self.records.values() if isinstance(record, kind)]

    def traps_on(self, lock):
        return [
            each for each in self.records.values() if getattr(each, "fitted_to", "") == lock.name
        ]


def make(game, noun, name, **values):
    return game.record_type(noun).build({"name": name, **values}).settled(game.settings)
