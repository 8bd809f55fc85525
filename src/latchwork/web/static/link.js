// Talking to the server, with the token in this page's address.

const headers = {
  Authorization: `Bearer ${location.pathname.split("/")[2]}`,
  "Content-Type": "application/json",
  "Latchwork-Page": "true",
};
const RETRY = 1000;
// The server speaks at least every 15 seconds. A phone that changes network is told nothing.
const LONGEST_SILENCE = 35_000;

/** Its `cause` is the API's code for it, if the server gave one. */
export class Refusal extends Error {}

function unreachable() {
  throw new Refusal("The table cannot be reached; check that it is running, and your Wi-Fi.");
}

export async function request(path, method = "GET", body = undefined) {
  const signal = AbortSignal.timeout(LONGEST_SILENCE);
  const sent = fetch(path, { method, headers, signal, body: JSON.stringify(body) });
  const response = await sent.catch(unreachable);
  if (response.ok) return response;
  // A tunnel whose far end is down answers for itself, and not in JSON.
  const { message, error } = await response.json().catch(unreachable);
  throw new Refusal(message, { cause: error });
}

/** Calls `draw` with the parts of the page that changed. Each new connection brings them all. */
export function watch(draw, report) {
  let connection, timer;

  function reconnectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }

  async function connect() {
    clearTimeout(timer);
    connection?.abort();
    // A browser keeps six connections to a server, so tabs that are out of sight give theirs up.
    if (document.hidden) return;
    const { signal } = (connection = new AbortController());
    reconnectIn(LONGEST_SILENCE);
    let state = "lost";
    try {
      const response = await fetch("/live", { headers, signal });
      if (response.status === 401) state = "revoked";
      for await (const event of response.ok ? events(response.body) : []) {
        reconnectIn(LONGEST_SILENCE);
        if (event.startsWith("data: ")) draw(JSON.parse(event.slice("data: ".length)));
        report("live");
      }
    } catch (error) {
      if (signal.aborted) return;
      console.debug("The connection broke.", error);
    }
    report(state);
    reconnectIn(RETRY);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}

async function* events(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const parts = (unfinished + chunk.value).split("\n\n");
    unfinished = parts.pop();
    yield* parts;
  }
}
