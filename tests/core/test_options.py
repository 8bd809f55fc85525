import pickle

import pytest

import latchwork
from latchwork.rules.thievery import ThieveryPickLock


def lock(**options):
    return latchwork.task("thievery pick-lock", **{"bonus": 7, "level": 6, **options})


def test_case_signs_and_dashes_are_ordinary_input():
    typed = latchwork.task(
        "Thievery  PICK_LOCK", **{"Bonus": "+7", "level": " 6", "no-tools": "No"}
    )
    assert typed == lock() == ThieveryPickLock(bonus=7, level=6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bonsu": 1}, "'bonsu' is not an option of thievery pick-lock; did you mean bonus?"),
        ({"level": 26}, "`level` must be a whole number from 0 to 25, not 26."),
        ({"level": 1.5}, "`level` must be a whole number from 0 to 25, not 1.5."),
        ({"level": True}, "`level` must be a whole number from 0 to 25, not True."),
        (
            {"level": 10**5000},
            "`level` must be a whole number from 0 to 25, not a number that long.",
        ),
        ({"level": None}, "thievery pick-lock needs a value for `level`."),
        ({"complex": "maybe"}, "`complex` must be true or false, not 'maybe'."),
        ({"BONUS": 3}, "`bonus` is given twice; keep one."),
        ({"dc": "\x1b[2J"}, r"`dc` must be a whole number from 0 to 100, not '\x1b[2J'."),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_bad_options_get_one_sentence(options, message):
    with pytest.raises(latchwork.BadInput) as refused:
        lock(**options)
    assert str(refused.value) == message


def test_the_typed_class_checks_its_values_too():
    with pytest.raises(latchwork.BadInput, match="`ranks`"):
        ThieveryPickLock(bonus=7, level=6, ranks=-1)


def test_rules_of_the_wrong_kind_are_refused():
    with pytest.raises(latchwork.BadInput, match="rules"):
        lock(rules=7)
    with pytest.raises(latchwork.BadInput, match="rules"):
        ThieveryPickLock(bonus=7, level=6, rules=latchwork.HouseRules())


def test_a_task_survives_its_own_values_and_pickling():
    task = lock(complex=True, dc=30)
    assert latchwork.task(task.name, **task.values()) == task
    assert task.changed_values() == {"bonus": 7, "level": 6, "dc": 30, "complex": True}
    assert pickle.loads(pickle.dumps(task)) == task


def test_the_schema_comes_from_the_declaration():
    schema = ThieveryPickLock.schema()
    assert schema["required"] == ["bonus", "level"]
    assert schema["properties"]["level"].items() >= {"minimum": 0, "maximum": 25}.items()
