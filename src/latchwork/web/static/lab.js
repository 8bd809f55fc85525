// The odds lab: the form writes the address, and the address fetches the answers.
import { copy, on, patch } from "./dom.js";

const form = document.getElementById("question");
const GIVE_WAY_AFTER = 400;

function question() {
  const query = new URLSearchParams();
  for (const field of form.elements) {
    const value = field.type === "checkbox" && !field.checked ? field.dataset.off : field.value;
    if (field.name && value && value !== field.dataset.default) query.append(field.name, value);
  }
  return query;
}

/** Keeps one request in flight. A quick one may finish, so that a drag shows every answer it can. */
function panel(id, path) {
  const element = document.getElementById(id);
  let wanted, flight, timer;

  async function load() {
    const query = wanted;
    flight = new AbortController();
    element.ariaBusy = "true";
    try {
      const response = await fetch(`${path}?${query}`, { signal: flight.signal });
      if (response.ok) patch(element, await response.text());
      else say((await response.json()).message);
    } catch (error) {
      if (error.name !== "AbortError") say("Latchwork cannot be reached; is it still running?");
    }
    clearTimeout(timer);
    flight = timer = null;
    if (wanted !== query) load();
    else element.ariaBusy = "false";
  }

  function say(message) {
    patch(element, '<p class="notice bad wide" role="alert"></p>');
    element.firstChild.textContent = message;
  }

  return (query) => {
    wanted = query;
    if (!flight) load();
    else timer ??= setTimeout(() => flight.abort(), GIVE_WAY_AFTER);
  };
}

const panels = [panel("answer", "/lab/answer"), panel("heat-map", "/lab/heat-map")];
let addressTimer;

function ask() {
  const query = question().toString();
  for (const show of panels) show(query);
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `?${query}`), 150);
}

function setOption(name, value) {
  form.elements[name].value = value;
  const slider = form.querySelector(`[data-slides="${name}"]`);
  if (slider) slider.value = value;
}

on("input", "#question :is(input, select, textarea), [form=question]", (field) => {
  if (field.name === "task") return;
  if (field.dataset.slides) setOption(field.dataset.slides, field.value);
  else if (field.type === "number" && field.value) setOption(field.name, field.value);
  ask();
});

on("change", "[name=task]", (field) => {
  const rules = form.elements.rules.value;
  // The fragment gives the list its focus back, for whoever moves through it by keyboard.
  location.assign(`?${new URLSearchParams({ task: field.value, ...(rules && { rules }) })}#task`);
});

on("click", "[data-at]", (cell) => {
  for (const [name, value] of Object.entries(JSON.parse(cell.dataset.at))) setOption(name, value);
  ask();
});

on("click", "[data-share]", (button) => copy(`${location.origin}/lab?${question()}`, button));
on("submit", "#question", (_, event) => event.preventDefault());
ask();
