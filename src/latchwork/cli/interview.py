"""Asking a newcomer for a task and the few numbers that it needs."""

import re
import shlex
from collections.abc import Mapping
from functools import partial

from latchwork.cli.choices import pick
from latchwork.cli.console import Screen, styled, table
from latchwork.cli.output import flag_name
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.kinds import Flag, OneOf
from latchwork.core.options import Option, Settings
from latchwork.core.task import AnyTask
from latchwork.core.text import listed, match_name, slug
from latchwork.rules.registry import all_tasks, build_task

_MORE = "Enter to begin, or add an option (? lists them) >"


def ask_for_task(screen: Screen) -> type[AnyTask]:
    tasks = all_tasks()
    screen.say("What are you trying to do?", "title")
    rows = [
        (styled(f"{number:>2}", "key"), task.name, styled(task.summary, "note"))
        for number, task in enumerate(tasks, 1)
    ]
    screen.say(table(["", "", ""], rows, left=3), indent=1)
    names = [(task.name,) for task in tasks]
    prompt = f"Choose 1-{len(tasks)}, or Enter for 1 >"
    place = screen.ask(prompt, lambda answer: pick(answer or "1", names, "a task"))
    return tasks[place]


def ask_for_options(screen: Screen, task_type: type[AnyTask], rules: Settings | None) -> AnyTask:
    """Asks for the usual options and takes any others, until the rules allow the task."""
    options = task_type.options()
    wanted = [option for option in options.values() if option.kind.ask or option.required]
    given: dict[str, object] = {}
    screen.heading(task_type.summary)
    screen.say("Enter keeps a value in brackets, and skips a question that has none.", "note")
    while True:
        for option in wanted:
            given[option.name] = _ask(screen, option, given.get(option.name, option.default))
        while screen.ask(_MORE, partial(_take_another, screen, options, given)):
            pass
        try:
            task = build_task(task_type, given, rules)
            task.permit()
        except (BadInput, Forbidden) as refusal:
            screen.warn(refusal)
            blamed = re.findall(r"`(\w+)`", str(refusal))
            wanted = [options[name] for name in blamed[:1] if name in options]
        else:
            return task


def command_line(task: AnyTask) -> str:
    """The command that makes this task with no questions."""
    words = ["latchwork", "play", *task.name.split()]
    for name, value in task.changed_values().items():
        words += [flag_name(name)] if value is True else [flag_name(name), str(value)]
    return shlex.join(words)


def _ask(screen: Screen, option: Option, current: object) -> object:
    kind = option.kind
    if isinstance(kind, Flag):
        hint = " [yes]" if current else " [no]"
    else:
        hint = "" if current is None else f" [{option.write(current)}]"
    names = f": {listed(kind.names)}" if isinstance(kind, OneOf) else ""

    def read(answer: str) -> object:
        if option.required and not answer and current is None:
            raise BadInput("This one is needed; type a value, or stop.")
        return _value(option, answer) if answer else current

    return screen.ask(f"{kind.help.removesuffix('.')}{names}{hint} >", read)


def _take_another(
    screen: Screen, options: Mapping[str, Option], given: dict[str, object], answer: str
) -> bool:
    """Takes `trap`, `dc 25` or `--spare-picks=1` into `given`. Says whether to ask again."""
    if slug(answer) in ("?", "help"):
        rows = [(styled(slug(name), "key"), option.kind.help) for name, option in options.items()]
        screen.say(table(["", ""], rows, left=2), indent=2)
    elif answer:
        words = answer.lstrip("-").replace("=", " ").split()
        size = 2 if slug(" ".join(words[:2])) in map(slug, options) else 1
        option = options[match_name(" ".join(words[:size]), options, "an option")]
        if value := " ".join(words[size:]) or ("yes" if isinstance(option.kind, Flag) else ""):
            given[option.name] = _value(option, value)
        else:
            given[option.name] = _ask(screen, option, given.get(option.name, option.default))
    return bool(answer)


def _value(option: Option, answer: str) -> object:
    """`none` takes an answer back."""
    return option.default if slug(answer) == "none" and not option.required else option.read(answer)
