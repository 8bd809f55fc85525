"""The `latchwork` command. It asks questions and shows results, and holds no game rule."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from latchwork.cli.render.output import prepare_streams, printable, with_flags
from latchwork.core.errors import BadInput, LatchworkError
from latchwork.core.text import command_name, match_name

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

# Each is a module of `commands` with a `command`, imported only when it is run.
COMMANDS = ("serve", "play", "odds", "heist", "sweep", "calibrate", "rules", "campaign")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name = match_name(cmd_name, COMMANDS, "a command")
        module = import_module(f"latchwork.cli.commands.{name}")
        command: click.Command = module.command
        return command


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    epilog=f"New here? `{command_name()} play` asks for all that it needs.",
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": lambda name: name.lower().replace("_", "-"),
        "max_content_width": 100,
    },
)
@click.version_option(package_name="latchwork", prog_name="latchwork")
@click.pass_context
def latchwork(ctx: click.Context) -> None:
    """Locks, traps and devices for tabletop role-playing games, with exact odds."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None and "serve" not in sys.argv[1:2]:
        _collect_garbage_seldom()
    # The threads of numpy's algebra library would only spin, on cores that other work needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        # On Windows, click would expand `~`, `*` and `$` even in a quoted name or note.
        status = latchwork.main(
            arguments, command_name(), standalone_mode=False, windows_expand_args=False
        )
        sys.exit(status or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.NoSuchOption as error:
        _refuse(_unknown_option(error))
    except click.ClickException as error:
        _refuse(error.format_message())
    except LatchworkError as error:
        _refuse(with_flags(error))
    except click.Abort:
        sys.exit(INTERRUPTED)
    except Exception as error:
        from latchwork.rules.registry import game_mistake

        if mistake := game_mistake(error):
            _refuse(str(mistake), FAILED)
        if isinstance(error, OSError):
            _refuse(f"{error.strerror or error}.", FAILED)
        raise


def _collect_garbage_seldom() -> None:
    """A short command would spend a tenth of its time searching its modules for garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _unknown_option(error: click.NoSuchOption) -> str:
    params = error.ctx.command.get_params(error.ctx) if error.ctx else []
    flags = [flag for param in params for flag in param.opts if flag.startswith("--")]
    try:
        return f"Write it as {match_name(error.option_name, flags, 'an option here')}."
    except BadInput as unknown:
        return str(unknown) + ("" if str(unknown).endswith("?") else " Add --help to list them.")


def _refuse(message: str, status: int = BAD_INPUT) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(status)
