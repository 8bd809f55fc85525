// From a form to the JSON of its call. A field named `values.dc` becomes `{values: {dc}}`.
import { Refusal } from "./link.js";

export async function bodyOf(element) {
  const body = JSON.parse(element.dataset.body ?? "{}");
  for (const field of element.elements ?? []) {
    if (!field.name || field.matches("[type=radio]:not(:checked)")) continue;
    const together = [...element.elements].filter((other) => other.name === field.name);
    const unfit = field.matches(":disabled");
    // A form that has stood open must not put back what play has spent since.
    if ("changesOnly" in element.dataset ? !(unfit || together.some(isChanged)) : unfit || !field.value) continue;
    const path = field.name.split(".");
    const name = path.pop();
    const holder = path.reduce((outer, key) => (outer[key] ??= {}), body);
    if (unfit) holder[name] = null;
    else if ("die" in field.dataset) holder[name] = together.map((die) => die.valueAsNumber);
    else if ("several" in field.dataset) holder[name] = together.filter((box) => box.checked).map((box) => box.value);
    else holder[name] = await valueOf(field);
  }
  if (body.was && body.values) {
    body.was = Object.fromEntries(Object.keys(body.values).map((name) => [name, body.was[name]]));
  }
  return body;
}

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  const first = [...field.options].find((option) => option.defaultSelected) ?? field.options[0];
  return field.value !== first.value;
}

async function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "file") return textOf(field.files[0]);
  if ("list" in field.dataset) return field.value.split(",").map((part) => part.trim()).filter(Boolean);
  return field.value || null;
}

async function textOf(file) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(`${file.name} is not UTF-8 text; save it again as UTF-8.`);
  }
}
