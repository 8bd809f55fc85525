"""The shared table, as a real server on loopback: how soon an action reaches every page."""

import asyncio
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.timing import LATCHWORK, ms, print_table, race, verdict
from latchwork.campaign import Campaign

ACTIONS = 60
PAUSE = 0.05
GOAL = 0.1
LONG_JOURNAL = 100_000
HEAVY = {"task": "points disable", "options": {"dex": 5, "successes": 40, "failures": 20}}


def measure():
    """Seconds. Each player has a character and a page of their own, and the GM watches too."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reach = {}
        for players in (8, 80):
            path = folder / f"{players}.db"
            tokens = make_campaign(path, players)
            with serving(path) as origin:
                for heavy in (False, True):
                    reach[players, heavy] = asyncio.run(time_actions(origin, tokens, heavy))
        return {
            "reach": [
                {"players": players, "heavy": heavy, **figures}
                for (players, heavy), figures in reach.items()
            ],
            "page": time_pages(folder),
        }


def run():
    figures = measure()
    print_table(
        "An action reaching every page",
        ("players", "meanwhile", "median", "95th percentile", f"within {ms(GOAL)}"),
        (
            (
                str(row["players"]),
                "heavy odds questions" if row["heavy"] else "nothing",
                *(ms(row["median"]), ms(row["p95"]), verdict(row["p95"] <= GOAL)),
            )
            for row in figures["reach"]
        ),
    )
    new, long = figures["page"]["new"], figures["page"]["long"]
    print_table(
        "Loading the GM's screen",
        ("new campaign", f"{LONG_JOURNAL:,} entries", "ratio", "at most 1.5×"),
        [(ms(new), ms(long), f"{long / new:.2f}×", verdict(long <= 1.5 * new))],
    )


def make_campaign(path, players):
    """The example heist, with a lock that takes all evening. Gives the GM's token first."""
    with Campaign.create(path, "pathfinder2e", example=True) as campaign:
        lock = {"name": "Endless", "dc": 20, "successes": 100, "shown": True, "dc_shown": True}
        campaign.add("device", lock)
        for number in range(players - len(campaign.records("character"))):
            campaign.add("character", {"name": f"Player {number}", "bonus": 8 + number % 8})
        return [campaign.token(), *(campaign.token(c.id) for c in campaign.records("character"))]


@contextmanager
def serving(path):
    command = [LATCHWORK, "serve", path, "--port=0", "--no-browser", "--folder", f"{path}.folder"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stdout if "http://" in line).split()[-1]
            yield link.partition("/t/")[0]
        finally:
            server.terminate()


class Page:
    """A bare socket, so that the 80 listeners take little of the cores from the server."""

    async def connect(self, origin, token):
        url = httpx.URL(origin)
        self.reader, self.writer = await asyncio.open_connection(url.host, url.port, limit=2**24)
        headers = f"Host: {url.host}\r\nAuthorization: Bearer {token}\r\n"
        self.writer.write(f"GET /live HTTP/1.1\r\n{headers}\r\n".encode())
        await self.reader.readuntil(b"entry-")
        return self

    async def shown(self, number):
        await self.reader.readuntil(b'entry-%d\\"' % number)


async def time_actions(origin, tokens, heavy):
    gm, *players = [await Page().connect(origin, token) for token in tokens]
    async with httpx.AsyncClient(base_url=origin, trust_env=False, timeout=60) as client:

        async def call(token, path, body):
            answer = await client.post(path, json=body, headers=bearer(token))
            return answer.raise_for_status().json()

        async def newest(token):
            journal = await client.get("/api/journal?limit=1", headers=bearer(token))
            return journal.json()[0]["number"]

        async def keep_asking():
            while True:
                (await client.post("/api/odds", json=HEAVY)).raise_for_status()

        start = {"task": "pick-lock", "target": "Endless"}
        attempts = {token: await call(token, "/api/attempts", start) for token in tokens[1:9]}
        asking = asyncio.create_task(keep_asking() if heavy else asyncio.Event().wait())
        await asyncio.sleep(1)
        gm_entry, entry, times = await newest(tokens[0]), await newest(tokens[1]), []
        for turn in range(1, ACTIONS + 1):
            token = tokens[1 + turn % len(attempts)]
            attempt = attempts[token]
            throw = {"step": attempt["step"], "dice": [15]}
            began = time.perf_counter()
            async with asyncio.timeout(30):
                outcome, *_ = await asyncio.gather(
                    call(token, f"/api/attempts/{attempt['id']}/roll", throw),
                    gm.shown(gm_entry + turn),
                    *(page.shown(entry + turn) for page in players),
                )
            times.append(time.perf_counter() - began)
            attempts[token] = outcome["attempt"]
            await asyncio.sleep(PAUSE)
        asking.cancel()
        with suppress(asyncio.CancelledError):
            await asking
    for page in (gm, *players):
        page.writer.close()
    return {"median": statistics.median(times), "p95": statistics.quantiles(times, n=20)[-1]}


def time_pages(folder):
    """Both journals fill the page, so the two differ only in what lies behind it."""
    new, long = folder / "new.db", folder / "long.db"
    tokens = [make_campaign(path, 4)[0] for path in (new, long)]
    lengthen_journal(new, 40)
    lengthen_journal(long, LONG_JOURNAL)
    with serving(new) as first, serving(long) as second, httpx.Client(trust_env=False) as client:
        loads = [
            lambda url=f"{origin}/t/{token}": client.get(url).raise_for_status()
            for origin, token in zip((first, second), tokens, strict=True)
        ]
        return dict(zip(("new", "long"), (seconds for seconds, _ in race(*loads)), strict=True))


def lengthen_journal(path, entries):
    """Copies the first entry, since playing so many steps would take minutes."""
    copy = (
        "INSERT INTO journal (number, party_number, body) "
        "SELECT ?1, ?1, body FROM journal WHERE number = 1"
    )
    with closing(sqlite3.connect(path)) as db, db:
        [(last,)] = db.execute("SELECT max(number) FROM journal")
        db.executemany(copy, ((number,) for number in range(last + 1, entries + 1)))


def bearer(token):
    return {"Authorization": f"Bearer {token}"}
