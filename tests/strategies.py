"""Options, house rules and states for property tests, all drawn from a task's declarations."""

from contextlib import suppress

from hypothesis import strategies as st

from latchwork import Choice, End, LatchworkError
from latchwork.core import kinds
from latchwork.core.options import Settings
from latchwork.rules.registry import build_task, find_ruleset, ruleset_of

JUNK = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(max_size=8),
    st.binary(max_size=3),
    st.lists(st.integers(), max_size=4),
    st.dictionaries(st.text(max_size=3), st.integers(), max_size=2),
    st.sampled_from(["+7", "1/0", "0d6", "-1", "1e400", "9" * 5000, 10**5000]),
)


def values(kind, usual, reach):
    """Values of `kind`, as people give them. Numbers stay within `reach` of the `usual` one."""
    match kind:
        case kinds.Whole():
            centre = min(max(usual or 0, kind.low), kind.high)
            return st.integers(max(kind.low, centre - reach), min(kind.high, centre + reach))
        case kinds.Ratio():
            return st.fractions(0, min(kind.high, reach), max_denominator=4).map(str)
        case kinds.Flag():
            return st.booleans()
        case kinds.OneOf():
            return st.sampled_from(kind.names)
        case kinds.DiceNotation():
            return st.sampled_from(["1d2", "2d6", "3d6", "d20", "2d12"])
        case kinds.Duration():
            return st.sampled_from(["1s", "5s", "2 rounds", "1 min", "1 h"])
        case kinds.ListOf() if isinstance(kind.item, kinds.Whole):
            return st.tuples(*(values(kind.item, item, reach) for item in usual)).map(sorted)
        case kinds.ListOf():
            return st.permutations(usual)
        case _:
            return st.sampled_from(["Helpful", "Devoted", "Neutral"])


def changes(declared, usual, reach):
    """One `{name: value}` for a task's options or for a table of settings."""

    def change(name):
        if isinstance(usual.get(name), Settings):
            chart = usual[name]
            value = changes(chart, _attributes(chart), reach)
        else:
            value = values(declared.options()[name].kind, usual.get(name), reach)
        return st.fixed_dictionaries({name: value})

    return st.sampled_from(list(declared.options())).flatmap(change)


def _attributes(record):
    return {name: getattr(record, name) for name in record.options()}


@st.composite
def tasks(draw, task_type, reach=6):
    """The task's example, with every drawn change of option or house rule that it allows."""
    rules = find_ruleset(ruleset_of(task_type)).settings
    task = build_task(task_type, task_type.example, rules)
    random = draw(st.randoms(use_true_random=True))
    if rules.options():
        for _ in range(random.randrange(len(rules.options()) // 2 + 1)):
            change = draw(changes(rules, _attributes(rules), reach))
            with suppress(LatchworkError):
                task = _permitted(task.replace(rules=task.rules.updated(change)))
    for _ in range(random.randrange(len(task.options()) + 1)):
        change = draw(changes(task, _attributes(task), reach))
        with suppress(LatchworkError):
            task = _permitted(task.replace(**change))
    return task


def _permitted(task):
    task.permit()
    return task


def moves(step):
    """Every way on from `step`, by the result or the action id that leads there."""
    if isinstance(step, End):
        return {}
    if isinstance(step, Choice):
        return {action.id: move for action, move in step.offers}
    return {result: step.then(result) for result in step.check.weights}


def wander(task, random, start=None, walks=4, length=70):
    """States along walks that shun endings, and so reach depths that fair dice seldom do."""
    start = start or task.start()
    seen = {start: None}
    for _ in range(walks):
        state = start
        for _ in range(length):
            onward = [move.to for move in moves(task.step(state)).values()]
            onward = [place for place in onward if not isinstance(place, End)]
            if not onward:
                break
            seen.update(dict.fromkeys(onward))
            state = random.choice([to for to in onward if moves(task.step(to))] or onward)
    return list(seen)
