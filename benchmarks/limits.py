"""The work budget: the memory of the largest question it allows, and how soon it refuses."""

import json
import resource
import sys
import time

import latchwork
from benchmarks.timing import output_of, print_table, verdict

POINTS = {"dex": 5, "aptitude": True}
REPAIR = {"bonus": 6, "dc": 20}
LOCK = {"bonus": 15, "ranks": 20, "chart": "good-lock", "checks": 3}

# Each makes a task and a question of size n.
FAMILIES = {
    "`points disable`, quiet, n before n/2, 10 picks": lambda n: (
        "points disable",
        {**POINTS, "successes": n, "failures": n // 2, "picks": 10},
        {"goal": "quiet"},
    ),
    "`points disable`, quiet, within n min": lambda n: (
        ("points disable", POINTS, {"goal": "quiet", "within": 60 * n})
    ),
    "`thievery disable`, 20 Strain and SUP, no lockout, within n min": lambda n: (
        "thievery disable",
        {"bonus": 20, "level": 14, "strain": 20, "sup": 20, "rules": NO_LOCKOUT},
        {"within": 60 * n},
    ),
    "`engineering disable`, every speed, within n min": lambda n: (
        ("engineering disable", LOCK, {"within": 60 * n})
    ),
    "`engineering repair`, 8 of 40 HP, 10n UPBs": lambda n: (
        ("engineering repair", {**REPAIR, "hp": 8, "max_hp": 40, "upbs": 10 * n}, {})
    ),
    "`engineering repair`, 300 of 1000 HP, 10n UPBs": lambda n: (
        ("engineering repair", {**REPAIR, "hp": 300, "max_hp": 1000, "upbs": 10 * n - 40}, {})
    ),
    "`pathfinder2e pick-lock`, 20 successes, 10 spare picks, within n min": lambda n: (
        "pathfinder2e pick-lock",
        {"bonus": 10, "dc": 25, "successes": 20, "spare_picks": 10},
        {"within": 60 * n},
    ),
}
NO_LOCKOUT = latchwork.HouseRules({"thievery": {"stretch_after_failed_flat_check": True}})


def ask(family, size, figure):
    """Runs in a process of its own, so that its peak memory is this question's."""
    name, options, question = FAMILIES[family](size)
    start, allowed = time.perf_counter(), True
    try:
        odds = latchwork.odds(latchwork.task(name, **options), **question)
        if figure != "success":
            start = time.perf_counter()
        getattr(odds, figure)
    except (latchwork.OverBudget, latchwork.BadInput):
        allowed = False
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return {"allowed": allowed, "seconds": time.perf_counter() - start, "megabytes": megabytes}


def probe(family, figure):
    """Doubles n until it is refused, then closes in to within a tenth."""
    answers, low, high = {}, 0, None
    while high is None or high - low > max(1, low // 10):
        size = max(4, 2 * low) if high is None else (low + high) // 2
        arguments = json.dumps([family, size, figure])
        answers[size] = json.loads(output_of(sys.executable, "-m", __name__, arguments))
        low, high = (size, high) if answers[size]["allowed"] else (low, size)
    refusal = max(answer["seconds"] for answer in answers.values() if not answer["allowed"])
    memory = max(answer["megabytes"] for answer in answers.values())
    return (
        family,
        "the chance" if figure == "success" else "the endings",
        str(low),
        f"{answers[low]['seconds']:.1f} s",
        f"{memory:.0f} MB {verdict(memory < 1000)}",
        f"{refusal:.1f} s {verdict(refusal < 2)}",
    )


def run():
    columns = ("question", "asked for", "largest n", "time", "memory (1 GB)", "refusal (2 s)")
    rows = (probe(family, figure) for family in FAMILIES for figure in ("success", "endings"))
    print_table("At the edge of the budget", columns, rows)


if __name__ == "__main__":
    print(json.dumps(ask(*json.loads(sys.argv[1]))))
