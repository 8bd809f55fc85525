"""`latchwork campaign`: keeping a party and its scenes in one file."""

import click

from latchwork.cli.commands.campaign import files, imports, marks, play, records, scene, show, traps
from latchwork.core.text import command_name, match_name

_COMMANDS = (
    *(files.new, show.show, play.play, show.odds),
    *(records.list_, records.add, records.change, records.duplicate, records.remove),
    *(records.fields, scene.move, scene.reveal, scene.advance, scene.undo_advance),
    *(scene.deadline, scene.level_up, scene.note, scene.withdraw_note),
    *(traps.search, traps.approach, traps.searching, traps.notices, traps.set_off),
    *(traps.catch, traps.saves, traps.damage, traps.beaten, traps.take_back),
    *(scene.start_heist, scene.end_heist),
    *(play.give_up, play.undo, play.override, scene.forget),
    *(imports.import_, marks.check, marks.checked, files.export, files.journal, files.rules),
    *(files.back_up, files.restore),
)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # Loading every game is slow, so their own commands are added only when they are needed.
        for game_command in scene.game_commands():
            self.commands.setdefault(game_command.name or "", game_command)
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        names = [cmd_name] if cmd_name in self.commands else self.list_commands(ctx)
        return self.commands[match_name(cmd_name, names, "a campaign command")]


command = _InOrder(
    "campaign",
    _COMMANDS,
    help="Keep a party, its devices and every consequence in one file.\n\n"
    f"To try it: {command_name()} campaign new heist.db --example",
)
