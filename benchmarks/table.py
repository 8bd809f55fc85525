"""The shared table, as a real server on loopback: how soon an action reaches every page."""

import asyncio
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

from benchmarks.stage import bearer, make_campaign, serving
from benchmarks.timing import ms, print_table, verdict

ACTIONS = 60
PAUSE = 0.05
GOAL = 0.1
HEAVY = {"task": "points disable", "options": {"dex": 5, "successes": 40, "failures": 20}}


def rows():
    """Each player has a character and a page of their own, and the GM watches too."""
    with tempfile.TemporaryDirectory() as folder:
        for players in (8, 80):
            path = Path(folder, f"{players}.db")
            tokens = make_campaign(path, players)
            with serving(path) as origin:
                for heavy in (False, True):
                    median, p95 = asyncio.run(time_actions(origin, tokens, heavy))
                    meanwhile = "heavy odds questions" if heavy else "nothing"
                    yield str(players), meanwhile, ms(median), ms(p95), verdict(p95 <= GOAL)


def run():
    columns = ("players", "meanwhile", "median", "95th percentile", f"within {ms(GOAL)}")
    print_table("An action reaching every page", columns, rows())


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
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]
