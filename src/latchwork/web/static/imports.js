// Importing on the GM's screen: files that are chosen or dropped, and text that is pasted.
// The server reads them and draws what it read. Nothing is saved until the form is sent.
import { clearComplaint, closeDialog, openDialog, sayWhy } from "./dialogs.js";
import { make, on, pause, toast } from "./dom.js";
import { bodyOf as valuesOf, hasChanges, isChanged } from "./forms.js";
import { Refusal, request } from "./link.js";
import { showRecord } from "./looking.js";

const TYPING = 300;
const BETWEEN_TRIES = 1000;
const PASTED = "The pasted text";

// Each opening of the dialog has a form of its own, and so starts with no files.
const chosenFor = new WeakMap();
// The pasted text, with the corrections that were made to it.
const pastedIn = new WeakMap();
// The marks whose corrections were open when their own file was refused.
const waitingIn = new WeakMap();
let typing;
let latestPreview = 0;

const openForm = () => document.querySelector("dialog[open] #import");
const chosen = (form) => chosenFor.get(form) ?? chosenFor.set(form, []).get(form);

/** The pasted text as a file. Its corrections are kept while text is only added at its end. */
function pasted(form) {
  const text = form.elements.text.value;
  const before = pastedIn.get(form);
  const file = { name: PASTED, text, corrections: before?.text.trim() && text.startsWith(before.text) ? before.corrections : [] };
  pastedIn.set(form, file);
  return text.trim() ? [file] : [];
}

function bodyOf(form) {
  const { area, replace } = form.elements;
  return { files: [...chosen(form), ...pasted(form)], area: area.value.trim() || null, replace: replace.checked };
}

async function preview(form) {
  clearTimeout(typing);
  const mine = ++latestPreview;
  const body = bodyOf(form);
  form.querySelector("footer button")?.setAttribute("disabled", "");
  // A file field cannot say that files were chosen, since it is emptied at once.
  form.toggleAttribute("data-edited", chosen(form).length > 0);
  clearComplaint();
  const isWanted = () => mine === latestPreview && form === openForm();
  while (isWanted()) {
    try {
      const html = body.files.length ? await (await request("/dialogs/import", "POST", body)).text() : "";
      if (!isWanted()) return;
      return redraw(form, html);
    } catch (error) {
      if (!isWanted()) return;
      // Only a refusal by the server has a cause. Anything else is the network's doing.
      if (error.cause) return offerToTryAgain(form, error);
      sayWhy(new Refusal("The table is not answering. What you chose is kept, and will be read as soon as it does."));
      await pause(BETWEEN_TRIES);
    }
  }
}

const marksIn = (form) => [...form.querySelectorAll("[data-mark]")];
// A file's place changes when another is left out, and its name does not.
const fileOf = (part) => part.closest("section").getAttribute("aria-label");
const keyOf = (mark) => [fileOf(mark), mark.dataset.record, mark.dataset.mark].join("/");

/** Draws the preview again. Corrections stay open as they were typed, except the one just `answered`. */
function redraw(form, html, answered) {
  const open = marksIn(form).filter((mark) => mark !== answered && "correcting" in mark.dataset);
  const drafts = new Map([...(waitingIn.get(form) ?? []), ...open].map((mark) => [keyOf(mark), mark]));
  form.querySelector("#import-preview").innerHTML = html;
  const refused = [...form.querySelectorAll(".import-file > .bad")].map(fileOf);
  waitingIn.set(form, [...drafts.values()].filter((mark) => refused.includes(fileOf(mark))));
  clearComplaint();
  for (const mark of marksIn(form)) {
    const draft = drafts.get(keyOf(mark));
    if (!draft) continue;
    openCorrection(mark);
    for (const field of draft.querySelectorAll("[name]")) keepChanges(field, mark.elements[field.name]);
  }
}

/** Moves only what was typed, since another answer may have changed the rest of the same rows. */
function keepChanges(typed, drawn) {
  if (!isChanged(typed)) return;
  const [before, now] = [typed, drawn].map((field) => [...field.querySelectorAll("[data-column]")]);
  if (!before.length || before.length !== now.length || "edited" in typed.dataset) return drawn.replaceWith(typed);
  before.forEach((column, place) => keepChanges(column, now[place]));
}

function openCorrection(mark) {
  mark.append(mark.querySelector("template").content);
  mark.querySelector("[data-correct-mark]").remove();
  mark.dataset.correcting = "";
}

function offerToTryAgain(form, refusal) {
  const button = (textContent, onclick) => make("button", { type: "button", className: "button", textContent, onclick });
  const choices = make("div", { className: "row" });
  choices.append(button("Try again", () => preview(form)));
  if (chosen(form).length) choices.append(button("Leave out all files", () => (chosenFor.delete(form), preview(form))));
  // The files stay out of sight, so that what was typed into their marks is there to be drawn again.
  const kept = make("div", { hidden: true });
  kept.append(...form.querySelectorAll(".import-file"));
  form.querySelector("#import-preview").replaceChildren(choices, kept);
  sayWhy(refusal);
}

async function addFiles(form, files) {
  const read = [];
  const notices = [];
  for (const file of files) {
    try {
      read.push({ name: file.name, text: await textOf(file, Number(form.dataset.largestFile)), corrections: [] });
    } catch (error) {
      notices.push(make("p", { className: "notice bad", textContent: `${file.name} ${error.message}` }));
    }
  }
  // A file that is chosen again has been corrected, so it takes the place of the earlier one.
  const isChosenAgain = (earlier) => files.some((file) => file.name === earlier.name);
  for (const { name, text } of chosen(form).filter(isChosenAgain)) {
    if (read.some((file) => file.name === name && file.text !== text)) {
      notices.push(make("p", { className: "notice", textContent: `${name} replaces the file of that name that you chose before.` }));
    }
  }
  chosenFor.set(form, [...chosen(form).filter((file) => !isChosenAgain(file)), ...read]);
  form.querySelector("#import-notices").replaceChildren(...notices);
  await preview(form);
}

async function textOf(file, largest) {
  if (file.size > largest) throw new Error(`is over the limit of ${largest.toLocaleString("en")} bytes, so it is left out.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("cannot be opened. If it is a folder, choose the files in it.");
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("is not UTF-8 text, so it is left out. Save it again as UTF-8, or copy its text and paste it here.");
  }
}

/** Keeps the GM's answer to a mark, once the server has found no fault in it. */
async function answer(form, mark, { accepting = false } = {}) {
  const body = bodyOf(form);
  const tried = structuredClone(body);
  const { values = {} } = accepting ? {} : await valuesOf(mark);
  // An offer stays, so that the GM can choose again.
  const cleared = mark.querySelector("[data-clear-mark]") ? [mark.dataset.mark] : [];
  tried.files[mark.dataset.file].corrections.push({ record: Number(mark.dataset.record), values, cleared });
  const mine = ++latestPreview;
  const html = await (await request("/dialogs/import", "POST", tried)).text();
  if (mine !== latestPreview) return;
  body.files.forEach((file, place) => (file.corrections = tried.files[place].corrections));
  form.toggleAttribute("data-edited", true);
  const place = marksIn(form).indexOf(mark);
  redraw(form, html, mark);
  const next = marksIn(form)[place]?.querySelector("button, select");
  (next ?? form.querySelector("footer button")).focus({ preventScroll: true });
}

// One answer waits for the last, as the preview that it was given in is about to be drawn again.
function answerOnce(control, options) {
  const { form } = control;
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  answer(form, control.closest("[data-mark]"), options).catch(sayWhy).finally(() => form.removeAttribute("aria-busy"));
}

async function save(form) {
  for (const key of marksIn(form).filter(hasChanges).map(keyOf)) {
    // Each answer draws the marks again, and may have settled a later one.
    const mark = marksIn(form).find((each) => keyOf(each) === key);
    if (mark) await answer(form, mark);
    form.querySelector("footer button").disabled = true;
  }
  const body = bodyOf(form);
  const reports = await (await request("/api/imports", "POST", body)).json();
  const records = reports.flatMap((report) => report.records);
  const refused = body.files.filter((_, place) => reports[place].problem);
  const names = records.length > 5 ? `${records.length} records` : records.map((record) => record.values.name).join(", ");
  toast(`Imported ${names || "nothing"}.`);
  if (!refused.length) {
    closeDialog();
    const last = records.at(-1);
    return showRecord({ ...last, kind: last.noun });
  }
  // What was refused stays in the dialog, with its reason.
  chosenFor.set(form, chosen(form).filter((file) => refused.includes(file)));
  if (!refused.some((file) => file.name === PASTED)) form.elements.text.value = "";
  const done = { className: "notice", textContent: `Imported ${names || "nothing"}. What is left below was not imported.` };
  form.querySelector("#import-notices").replaceChildren(make("p", done));
  await preview(form);
}

/** The import form, opened if need be. While another dialog is open there is none. */
async function formToFill() {
  if (!document.querySelector("dialog[open]")) {
    const query = document.getElementById("add").dataset.dialog.split("?")[1] ?? "";
    await openDialog(`/dialogs/import?${query}`);
  }
  return openForm();
}

async function takeFiles(files) {
  if (!openForm() && !document.querySelector("dialog[open] form")) closeDialog();
  const form = await formToFill();
  if (form) return addFiles(form, files);
  sayWhy(new Refusal("Close this form first, and then drop the files again."));
}

async function takeText(text) {
  const form = await formToFill();
  form.elements.text.value = [form.elements.text.value, text].filter(Boolean).join("\n\n");
  await preview(form);
}

on("change", "#import-files", (input) => {
  addFiles(input.form, [...input.files]);
  // So that a file can be chosen again once it has been mended.
  input.value = "";
});
on("click", "[data-correct-mark]", (button) => {
  const mark = button.closest("[data-mark]");
  openCorrection(mark);
  mark.querySelector("input, select, textarea, [data-add-row]").focus();
});
on("click", "[data-clear-mark]", (button) => answerOnce(button, { accepting: button.dataset.clearMark === "accept" }));
on("change", "#import [data-mark]:not(:has([data-clear-mark])) select", (select) => answerOnce(select));
on("keydown", "#import [data-mark] input", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  answerOnce(input);
});
on("input", "#import > .fields [name]", ({ form }) => {
  clearTimeout(typing);
  latestPreview++;
  form.querySelector("footer button")?.setAttribute("disabled", "");
  typing = setTimeout(() => preview(form), TYPING);
});
on("click", "[data-leave-out]", ({ form, dataset }) => {
  if (!chosen(form).splice(Number(dataset.leaveOut), 1).length) form.elements.text.value = "";
  for (const button of form.querySelectorAll("[data-leave-out]")) button.disabled = true;
  form.querySelector("#import-files").focus({ preventScroll: true });
  preview(form);
});
on("submit", "#import", (form, event) => {
  event.preventDefault();
  const button = form.querySelector("footer button:enabled");
  if (!button) return;
  button.disabled = true;
  save(form).catch((error) => {
    // Saving corrections draws the button again.
    form.querySelector("footer button")?.removeAttribute("disabled");
    sayWhy(error);
  });
});

document.addEventListener("paste", (event) => {
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain");
  if (document.querySelector("dialog[open]") && !openForm()) return;
  if (event.target.matches?.("input:not([type=file], [type=checkbox]), textarea")) return;
  // Word puts a picture of the copied text beside the text itself.
  const isText = text.trim() && ![...files].some((file) => !file.type.startsWith("image/"));
  if (isText) takeText(text);
  else if (files.length) takeFiles([...files]);
  event.preventDefault();
});

const holdsFiles = (event) => event.dataTransfer?.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  document.body.toggleAttribute("data-dropping", true);
});
document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.removeAttribute("data-dropping"));
document.addEventListener("drop", (event) => {
  document.body.removeAttribute("data-dropping");
  if (!holdsFiles(event)) return;
  event.preventDefault();
  takeFiles([...event.dataTransfer.files]);
});
