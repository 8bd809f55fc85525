"""The server's one connection to Discord: its token, and keeping the bot dialled in.

Until there is a token, nothing here opens a file of its own or loads discord.py.
"""

import asyncio
import importlib.util
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from latchwork.campaign import FileTrouble
from latchwork.core.errors import BadInput, Forbidden, LatchworkError
from latchwork.core.text import counted
from latchwork.discord.messages import digest
from latchwork.discord.seating import Room, Seating
from latchwork.discord.ties import TiesFile
from latchwork.live.tables import Tables
from latchwork.live.trouble import complain

if TYPE_CHECKING:
    from latchwork.discord.bot import Bot

TOKEN_VARIABLE = "LATCHWORK_DISCORD_TOKEN"
TOKEN_FILE = "discord-token.txt"
TICK = 0.5
"""Seconds between looks at the served campaigns and at the relays' troubles."""
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 150.0
"""Seconds between sessions. Discord resets a token that begins more than 1,000 in a day."""

_TOKEN = re.compile(r"[\w-]{20,}\.[\w-]{4,}\.[\w-]{20,}", re.ASCII)
_REFUSED = (
    "Discord refused the token. Press Reset Token on the bot's page in Discord, and enter the new "
    "one."
)


class Connection:
    """The link to Discord. It has `seating` once there is a token, and a `bot` while online."""

    def __init__(self, tables: Tables, folder: Path) -> None:
        self.seating: Seating | None = None
        self._tables, self._folder = tables, folder
        self._bot: Bot | None = None
        self._running: asyncio.Task[None] | None = None
        self._installing: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()
        self._why_not = ""

    @property
    def bot(self) -> "Bot | None":
        return self._bot if self._bot and self._bot.online else None

    @property
    def has_token(self) -> bool:
        return self._running is not None

    @property
    def token_is_from_outside(self) -> bool:
        return bool(os.environ.get(TOKEN_VARIABLE))

    @property
    def why_not(self) -> str:
        """Why a bot that has a token is not online."""
        if self._bot and self._bot.has_been_online:
            return "" if self.bot else "The connection has dropped, and is being made again."
        return self._why_not

    def seated(self) -> Seating:
        if self.seating is None:
            raise Forbidden("Discord is not set up. The host does that under Invite.")
        return self.seating

    async def start(self) -> None:
        """Connect in the background, if there is a token."""
        saved = ""
        with suppress(OSError):
            saved = (self._folder / TOKEN_FILE).read_text("ascii", "replace")
        if token := os.environ.get(TOKEN_VARIABLE) or saved:
            self._why_not = "Connecting…"
            self._running = asyncio.create_task(self._run(token))

    async def stop(self) -> None:
        if running := self._running:
            running.cancel()
            await asyncio.wait([running])
        if self.seating:
            self.seating.file.close()
        self._running = self.seating = None
        for table in self._tables:
            table.alerts = ()

    async def set_token(self, given: str | None) -> None:
        """Save a token and connect with it. With `None`, forget it and hang up; the ties stay."""
        if self.token_is_from_outside:
            raise Forbidden(f"The token comes from {TOKEN_VARIABLE}, so change it there.")
        token = None if given is None else _read_token(given)
        async with self._turn:
            await asyncio.to_thread(_save_token, self._folder / TOKEN_FILE, token)
            await self.stop()
            await self.start()

    async def _run(self, given: str) -> None:
        try:
            self.seating = seating = Seating(self._tables, await self._open_ties())
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._watch(seating))
                tasks.create_task(self._dial(seating, given))
        except Exception as error:
            complain(error)
            self._why_not = "Something went wrong in Latchwork; its terminal says what."

    async def _open_ties(self) -> TiesFile:
        while True:
            try:
                return TiesFile(self._folder)
            except FileTrouble as trouble:
                self._why_not = str(trouble)
                complain(trouble)
            await asyncio.sleep(FIRST_PAUSE)

    async def _watch(self, seating: Seating) -> None:
        """Follow campaigns as they come and go, and keep their GMs told."""
        while True:
            await seating.find_ties()
            if self._bot:
                self._bot.start_relays()
            alerts = {room.table: tuple(self._alerts(room)) for room in seating.rooms()}
            for table in self._tables:
                table.alerts = alerts.get(table, ())
            await asyncio.sleep(TICK)

    def _alerts(self, room: Room) -> Iterator[str]:
        """What the GM of a campaign that has a channel should know."""
        if not self.bot:
            yield f"The bot is not connected. {self.why_not}"
        elif (relay := self.bot.relay_of(room)) and relay.alert:
            yield relay.alert
        if waiting := [member.name for member in room.tie.requests.values()]:
            who = waiting[0] if len(waiting) == 1 else counted(len(waiting), "player")
            yield f"{who} asked for a character."

    async def _dial(self, seating: Seating, given: str) -> None:
        try:
            token = _read_token(given)
            await self._load_library()
        except LatchworkError as error:
            self._why_not = str(error)
            return
        from latchwork.discord.bot import Bot
        from latchwork.discord.sending import refuses_the_token, trouble_in_words

        remembered, pause = seating.file.remembered, FIRST_PAUSE
        while remembered.refused != digest(token):
            self._bot = bot = Bot(seating)
            seating.on_move = bot.stop_stray_relays
            began = time.monotonic()
            try:
                ended_by = await bot.hold_session(token)
            finally:
                self._bot = None
            if refuses_the_token(ended_by):
                remembered.refused = digest(token)
                await seating.file.save()
                break
            self._why_not = f"{trouble_in_words(ended_by)} Latchwork keeps trying."
            # Only a session that held for a while counts as a recovery.
            pause = FIRST_PAUSE if time.monotonic() - began > LONGEST_PAUSE else pause
            await asyncio.sleep(pause * random.uniform(0.8, 1))
            pause = min(2 * pause, LONGEST_PAUSE)
        self._why_not = _REFUSED

    async def _load_library(self) -> None:
        """Install discord.py if need be, and import it off the event loop."""
        if not self._installing and importlib.util.find_spec("discord") is None:
            self._installing = asyncio.create_task(asyncio.to_thread(_install_extra))
        if self._installing:
            self._why_not = "Installing the library for Discord. This takes a minute, once."
            # A change of token waits for the same installation, and does not start another.
            await asyncio.wait([self._installing])
            installed, self._installing = self._installing, None
            installed.result()
        self._why_not = "Connecting…"
        await asyncio.to_thread(importlib.import_module, "latchwork.discord.bot")


def _read_token(given: str) -> str:
    """The token within what was pasted. A refusal never repeats it."""
    if found := _TOKEN.search(given):
        return found[0]
    raise BadInput(
        "That is not a bot's token, which is long and has two dots in it. It is on the Bot page, "
        "under Reset Token; the application's ID, public key and client secret will not do."
    )


def _save_token(path: Path, token: str | None) -> None:
    try:
        if token is None:
            path.unlink(missing_ok=True)
        else:
            path.touch(0o600)
            path.write_text(token, "ascii")
    except OSError as error:
        raise BadInput(f"{path} cannot be written ({error.strerror}).") from None


def _install_extra() -> None:
    """Have `run.py` install discord.py, if that is what started this server."""
    if not (runner := os.environ.get("LATCHWORK_RUN_PY")):
        raise Forbidden(
            "The library for Discord is missing. Install Latchwork as latchwork[discord], and "
            "start it again."
        )
    if subprocess.call([sys.executable, runner, "--add", "discord"], stdin=subprocess.DEVNULL):
        raise Forbidden(
            "The library for Discord could not be installed; Latchwork's terminal says why. Check "
            "the internet connection, and enter the token again."
        )
    importlib.invalidate_caches()
