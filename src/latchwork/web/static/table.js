// The GM's screen and the player's page. The server draws; this sends calls and patches the page.
//
//   data-call="POST /api/..."   on a button or form; its JSON is `data-body` plus the form's fields
//   data-once                   the call is refused if the campaign has moved on from this page
//   data-dialog="/dialogs/..."  opens a form
//   data-download="/api/..."    saves a file as `data-name`
//   data-then="..."             what follows a call that succeeded; see `sequels`
import { copy, on, patch, toast } from "./dom.js";
import { bodyOf } from "./forms.js";
import { Refusal, request, watch } from "./link.js";

const dialog = document.querySelector("dialog");
// The next step is drawn within a double click, so the second click would otherwise land on it.
const SETTLE = 400;
let dialogPath, awaitedCard;

watch(draw, (state) => {
  document.body.dataset.connection = state;
  if (state === "revoked" && !("busy" in document.body.dataset)) location.reload();
});

function draw(regions) {
  const card = document.activeElement.closest("[data-card]")?.id;
  for (const [id, html] of Object.entries(regions)) patch(document.getElementById(id), html);
  // The button that was pressed may be gone; the keyboard then carries on from its card.
  if (card && document.activeElement === document.body) {
    document.getElementById(card)?.focus({ preventScroll: true });
  }
  showAwaitedCard();
}

function showAwaitedCard() {
  const card = awaitedCard && document.getElementById(awaitedCard.id);
  if (!card || card.dataset.step < awaitedCard.step) return;
  awaitedCard = null;
  const folded = card.closest("details");
  if (folded) folded.open = true;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

const sequels = {
  close: () => dialog.close(),
  reopen: () => openDialog(dialogPath),
  clear: (_, form) => form.reset(),
  enter: (answer) => location.assign(`/t/${answer.token}`),
  imported(answer) {
    dialog.close();
    toast(`Imported ${answer.names.join(", ") || "nothing"}.`);
  },
  attempt(answer) {
    dialog.close();
    awaitedCard = { id: `attempt-${answer.id}`, step: answer.step };
    showAwaitedCard();
  },
};

async function call(element) {
  const { dataset } = document.body;
  if ("busy" in dataset) return;
  if (element.dataset.confirm && !confirm(element.dataset.confirm)) return;
  dataset.busy = "";
  const settled = new Promise((resolve) => setTimeout(resolve, SETTLE));
  await orSayWhy(async () => {
    const response = await send(element);
    const answer = response.status === 204 ? null : await response.json();
    await sequels[element.dataset.then]?.(answer, element);
  });
  await settled;
  delete dataset.busy;
}

async function send(element) {
  let [method, path] = element.dataset.call.split(" ");
  if ("once" in element.dataset) path += `?revision=${document.getElementById("revision").textContent}`;
  const body = await bodyOf(element);
  try {
    return await request(path, method, body);
  } catch (error) {
    if (error.cause !== "stale" || !body.was) throw error;
    // The GM has now been told, and keeps what they typed.
    element.dataset.body = JSON.stringify({ ...JSON.parse(element.dataset.body), was: undefined });
    throw new Refusal(`${error.message} If so, save again.`);
  }
}

async function openDialog(path) {
  dialog.innerHTML = await (await request(path)).text();
  dialogPath = path;
  showFieldsThatFit();
  if (!dialog.open) dialog.showModal();
  else dialog.querySelector("[autofocus], button").focus();
}

async function orSayWhy(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!dialog.open) return toast(error.message);
    const notice = dialog.querySelector("[data-problem]");
    notice.textContent = error.message;
    notice.scrollIntoView({ block: "nearest" });
  }
}

function showFieldsThatFit() {
  for (const part of dialog.querySelectorAll("[data-only-for]")) {
    const chosen = part.closest("form").elements[part.dataset.chosenBy].value;
    part.hidden = part.disabled = !part.dataset.onlyFor.split(" ").includes(chosen);
  }
}

function showAdvice(wanted) {
  document.body.toggleAttribute("data-no-advice", !wanted);
  document.querySelector("[data-switch-advice]").ariaPressed = String(wanted);
  localStorage.advice = wanted ? "on" : "off";
}

showAdvice(localStorage.advice !== "off");
on("click", "[data-switch-advice]", (button) => {
  const wanted = button.ariaPressed !== "true";
  showAdvice(wanted);
  toast(`Advice is ${wanted ? "on" : "off"} on this device.`);
});
on("click", "button[data-call]", call);
on("submit", "form[data-call]", (form, event) => {
  event.preventDefault();
  call(form);
});
on("click", "[data-dialog]", (button) => orSayWhy(() => openDialog(button.dataset.dialog)));
on("click", "[data-close]", () => dialog.close());
on("click", "[data-copy]", (button) => copy(button.dataset.copy, button));
on("change", "dialog form", showFieldsThatFit);
on("click", "[data-download]", ({ dataset }) =>
  orSayWhy(async () => {
    const href = URL.createObjectURL(await (await request(dataset.download)).blob());
    Object.assign(document.createElement("a"), { href, download: dataset.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }),
);
