"""The benchmarked questions as PRISM models for Storm, written apart from Latchwork's rules.

They are as compact as a careful modeller would make them: die faces are merged, and a state holds
only what the chance of the goal depends on. Building the text is not counted in Storm's time.
"""

from collections import Counter
from fractions import Fraction
from itertools import product


def _model(variables, commands, goal):
    lines = ["mdp", "module attempt", *variables, *commands, "endmodule", f'label "goal" = {goal};']
    return "\n".join(lines)


def _command(guard, *outcomes):
    updates = " + ".join(f"{chance}:{update}" for chance, update in outcomes if chance)
    return f"[] {guard} -> {updates};"


class _Clock:
    """The deadline as a countdown in ticks, or nothing at all."""

    def __init__(self, within, tick):
        self.ticks = None if within is None else within // tick
        self.tick = tick

    @property
    def variables(self):
        return [] if self.ticks is None else [f"t : [0..{self.ticks}] init {self.ticks};"]

    def has(self, seconds):
        return "" if self.ticks is None else f" & t>={seconds // self.tick}"

    def spend(self, seconds):
        return "" if self.ticks is None else f"&(t'=t-{seconds // self.tick})"


def points(dex, successes, failures, picks):
    """`points disable` with the Mechanical Aptitude trait and the goal `quiet`."""
    tiers = Counter(
        sum(one + two + dex >= least for least in (9, 13, 20, 24))
        for one, two in product(range(1, 11), repeat=2)
    )
    chance = [Fraction(tiers[tier], 100) for tier in range(5)]
    fail = f"(f'=min(f+(p?2:1),{failures}))&(p'=false)"
    variables = [
        f"s : [0..{successes}] init 0;",
        f"f : [0..{failures}] init 0;",
        f"k : [0..{picks}] init {picks};",
        "p : bool init false;",
        "owed : [0..2] init 0;",
    ]
    commands = [
        _command(
            f"owed=0 & s<{successes} & f<{failures} & k>0",
            (chance[4], "(s'=s+1)&(owed'=1)"),
            (chance[3], "(s'=s+1)"),
            (chance[2], "(s'=s+1)&(owed'=2)"),
            (chance[1], fail),
            (chance[0], fail + "&(owed'=2)"),
        ),
        f"[] owed=1 -> (s'=min(s+1,{successes}))&(owed'=0);",
        "[] owed=1 & f>0 -> (f'=f-1)&(owed'=0);",
        "[] owed=1 -> (owed'=0);",
        "[] owed=2 & k>0 -> (k'=k-1)&(owed'=0);",
        "[] owed=2 & !p -> (p'=true)&(owed'=0);",
        "[] owed=2 & s>0 -> (s'=s-1)&(owed'=0);",
    ]
    return _model(variables, commands, f"owed=0 & s={successes}")


def _degrees(bonus, dc, keep=None):
    """The chances of critical failure, failure, success and critical success."""
    rolls = [keep(pair) for pair in product(range(1, 21), repeat=2)] if keep else range(1, 21)
    counts = Counter()
    for die in rolls:
        degree = sum(die + bonus >= least for least in (dc - 9, dc, dc + 10))
        counts[max(0, min(3, degree + (die == 20) - (die == 1)))] += 1
    return [Fraction(counts[degree], len(rolls)) for degree in range(4)]


def thievery_disable(bonus, dc, strain, sup, within=None):
    """`thievery disable` with too few Ranks to succeed without a roll."""
    ready, flat, owes_strain, owes_sup, shaky, done, lost = range(7)
    worst = max(0, -(-(30 + bonus - dc) // 2))
    clock = _Clock(within, 6)
    variables = [
        f"at : [0..6] init {ready};",
        "n : [0..12] init 0;",
        f"d : [0..{worst}] init 0;",
        f"strain : [0..{strain}] init {strain};",
        f"sup : [0..{sup}] init {sup};",
        *clock.variables,
    ]
    commands = []
    for level in range(worst + 1):
        for guard, seconds, keep in (
            (f"at={ready}", 6, None),
            (f"at={ready}", 600, max),
            (f"(at={owes_strain}|at={owes_sup})", 600, None),
        ):
            chance, spend = _degrees(bonus - 2 * level, dc, keep), clock.spend(seconds)
            commands.append(
                _command(
                    f"{guard} & d={level}{clock.has(seconds)}",
                    (chance[2] + chance[3], f"(at'={done})"),
                    (chance[1], f"(at'={flat})&(n'=min(n+1,12)){spend}"),
                    (chance[0], f"(at'={shaky}){spend}"),
                )
            )
    for failure in range(1, 13):
        passing = range(9 + failure, 21)
        odd = sum(die % 2 for die in passing)
        commands.append(
            _command(
                f"at={flat} & n={failure}",
                (Fraction(len(passing) - odd, 20), f"(at'={owes_strain})"),
                (Fraction(odd, 20), f"(at'={owes_sup})"),
                (Fraction(20 - len(passing), 20), f"(at'={lost})"),
            )
        )
    commands += [
        f"[] at={owes_strain} & strain>0 -> (strain'=strain-1)&(at'={ready});",
        f"[] at={owes_sup} & sup>0 -> (sup'=sup-1)&(at'={ready});",
        f"[] at={shaky} -> 11/20:(at'={ready})&(d'=min(d+1,{worst})) + 9/20:(at'={lost});",
    ]
    return _model(variables, commands, f"at={done}")


def repair(bonus, dc, hp, max_hp, upbs, within=None):
    """`engineering repair` of a level 1 item, 10 minutes a try, out of combat."""
    clock = _Clock(within, 600)
    variables = [
        f"hp : [1..{max_hp}] init {hp};",
        f"tries : [0..{upbs // 10}] init {upbs // 10};",
        *clock.variables,
    ]
    commands = []
    for guard, pay in (
        (f"hp>{max_hp // 2} & hp<{max_hp}", ""),
        (f"hp<={max_hp // 2} & tries>0", "&(tries'=tries-1)"),
    ):
        for dice in (range(1, 21), [10]):
            changes = Counter()
            for total in (die + bonus for die in dice):
                for harm in range(1, 5):
                    change = total if total >= dc else -harm if dc - total >= 10 else 0
                    changes[change] += Fraction(1, 4 * len(dice))
            outcomes = [
                (chance, f"(hp'=max(1,min({max_hp},hp+{change}))){pay}{clock.spend(600)}")
                for change, chance in changes.items()
            ]
            commands.append(_command(guard + clock.has(600), *outcomes))
    return _model(variables, commands, f"hp={max_hp}")
