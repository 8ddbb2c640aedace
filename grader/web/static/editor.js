// Makes the exercise editor live: the preview follows the typing, and its buttons work without
// leaving the page. The server draws everything, and the editor works without this script.

import { complete } from "./completion.js";
import { follow } from "./jobs.js";
import "./source.js";

const TYPING_PAUSE = 500; // ms
const BUSY_PAUSE = 2000; // ms
const STORING = ["save", "check", "publish", "discard"];
const NO_REPLY = "The server did not answer, so this may not have been done. Your text is still here. Check your connection and try again.";
const TOO_LARGE = "Not saved: those files are too large. Each may have 2 MB.";

const byId = (id, page = document) => page.getElementById(id);
const [form, source, writing] = ["workbench", "source", "writing"].map((id) => byId(id));
let changes = 0; // counts the changes to the page that a preview asked for earlier would undo
let wanted; // the button whose preview is to be asked for next
let timer, isPreviewing, isStoring, isLeaving;
let scripts = 0;

async function post(fields) {
  const response = await fetch(form.getAttribute("action"), { method: "POST", body: fields });
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

// Whatever had the focus gets it back, and what was unfolded stays so.
function swap(page, ...ids) {
  for (const id of ids) {
    const region = byId(id);
    const focusable = () => [...region.querySelectorAll("a, button, input, select, textarea, summary")];
    const focused = region.contains(document.activeElement) && document.activeElement;
    const place = focusable().filter(({ name }) => name === focused.name).indexOf(focused);
    const folds = new Map([...region.querySelectorAll("details")].map((each) => [each.firstElementChild.textContent, each.open]));
    // A parsed page has no scripts, so what it holds in <noscript> would take effect here.
    byId(id, page).querySelectorAll("noscript").forEach((each) => each.remove());
    region.replaceChildren(...byId(id, page).childNodes);
    for (const each of region.querySelectorAll("details")) each.open = folds.get(each.firstElementChild.textContent) ?? each.open;
    if (focused) (focusable().filter(({ name }) => name === focused.name)[place] ?? byId("results")).focus({ preventScroll: true });
  }
}

function warn(text) {
  byId("messages").replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: text }));
  byId("messages").scrollIntoView({ block: "nearest" });
}

// The preview

function followReport() {
  if (byId("report").querySelector("[data-busy]")) previewSoon(BUSY_PAUSE);
  const faulty = [...byId("report").querySelectorAll("[data-line]")].map((link) => link.dataset.line - 1);
  writing.querySelectorAll(".line").forEach((line, i) => line.classList.toggle("faulty", faulty.includes(i)));
  source.ariaInvalid = String(faulty.length > 0);
}

// While the text has a fault, the last good problem stays, marked as out of date.
function showPreview(page) {
  const hasProblem = (of) => Boolean(byId("preview", of).querySelector(".statement"));
  const isOutdated = !hasProblem(page) && hasProblem(document);
  byId("preview").classList.toggle("outdated", isOutdated);
  if (isOutdated) return;
  swap(page, "preview");
  // Parsed scripts do not run, and a module runs only once under one address.
  for (const script of byId("preview").querySelectorAll("script[src]")) {
    script.replaceWith(Object.assign(document.createElement("script"), { type: script.type, src: `${script.src}#${++scripts}` }));
  }
}

function previewSoon(pause = TYPING_PAUSE) {
  clearTimeout(timer);
  timer = setTimeout(() => preview(wanted ?? ["and-then", byId("feedback") ? "mark" : "draw"]), pause);
}

// One request at a time. It stores nothing, so it goes without the stamps that guard a change.
async function preview(button) {
  wanted = button;
  if (isPreviewing) return;
  [isPreviewing, wanted] = [true, null];
  byId("preview").ariaBusy = "true";
  const [fields, changesThen] = [new FormData(form), changes];
  for (const name of ["form-id", "form-shown", "new-files"]) fields.delete(name);
  fields.set(...button);
  const { page } = await post(fields).catch(() => ({}));
  isPreviewing = false;
  byId("preview").ariaBusy = "false";
  const isBusy = page?.querySelector("[data-busy]");
  if (isBusy || changes !== changesThen) wanted ??= button;
  if (wanted) previewSoon(0);
  if (changes !== changesThen) return;
  if (!page || !byId("preview", page)) return byId("preview").classList.add("outdated");
  const isAnswering = button[1] === "mark" && byId("preview").contains(document.activeElement);
  swap(page, "report", "files");
  followReport();
  showPreview(page);
  if (isAnswering) byId("feedback")?.focus();
}

// Saving, checking and publishing

// The box is only ever rewritten if nothing was typed since it was sent. Until the box and the
// reply agree, the old stamp stays, so that the next post meets the same conflict.
function takeText(page, sent) {
  const theirs = byId("source", page);
  if (theirs.value !== sent && source.value !== sent) return;
  if (theirs.value !== sent) draft.fill(source.name, [theirs.value]);
  swap(page, "stamp");
  form.setAttribute("action", byId("workbench", page).getAttribute("action"));
  const [old, key] = [writing.dataset.draft, (writing.dataset.draft = byId("writing", page).dataset.draft)];
  draft.forget(source.name);
  draft.prefix = draft.prefix.replace(old, key);
  noteSaved(theirs.dataset.saved ?? theirs.value);
}

function noteSaved(text) {
  draft.saved.set(source.name, [text]);
  draft.keep(source.name);
}

// Text that this browser restored may be older than what is saved, though the page's stamp is new.
function doubtRestoredText() {
  const kept = draft.read(source.name);
  if (!kept || Draft.same(kept.from, draft.saved.get(source.name))) return;
  const stamp = byId("stamp").querySelector("[name=form-shown]");
  stamp.value = JSON.stringify({ ...JSON.parse(stamp.value), [source.name]: "an earlier text" });
}

function showState(page) {
  document.querySelectorAll("main > .notice").forEach((old) => old.remove());
  byId("messages", page).prepend(...page.querySelectorAll("main > .notice"));
  swap(page, "about", "messages", "jobs", "files", "discarding");
  changes++;
  followJobs();
  if (byId("source", page).value === source.value) swap(page, "report"), followReport();
  else previewSoon(0);
}

function followJobs() {
  for (const box of byId("jobs").querySelectorAll("[data-job]")) {
    box.dataset.job += "&preview=no";
    follow(box);
  }
}

async function store(button) {
  if (isStoring) return;
  [isStoring, form.ariaBusy] = [true, "true"];
  const sent = source.value;
  const { response, page } = await post(new FormData(form, button)).catch(() => ({}));
  [isStoring, form.ariaBusy] = [false, "false"];
  const isTooLarge = response?.status === 413;
  if (!isTooLarge && !(page && byId("main", page))) return warn(NO_REPLY);
  form.querySelector("[name=new-files]").value = ""; // they were taken or refused
  if (isTooLarge) return warn(TOO_LARGE);
  if (!byId("workbench", page)) return leave(button, response);
  takeText(page, sent);
  const isCurrent = byId("source", page).value === source.value;
  showState(page);
  if (isCurrent && !response.url.includes("job=")) showPreview(page);
  history.replaceState(null, "", form.getAttribute("action"));
  byId("results").querySelector(".notice")?.scrollIntoView({ block: "nearest" });
}

// The reply is another page, such as the one to sign in. A second post of the form acts only once.
function leave(button, response) {
  if (response.ok) draft.forget(source.name);
  isLeaving = true;
  const twin = Object.assign(button.cloneNode(), { hidden: true }); // a preview may have replaced it
  form.requestSubmit(form.appendChild(twin));
  isLeaving = false;
}

function selectLine(number) {
  const lines = source.value.split("\n").slice(0, number);
  const end = lines.join("\n").length;
  source.setSelectionRange(end - lines.at(-1).length, end);
  source.focus();
  source.scrollTo(0, (lines.length - 4) * parseFloat(getComputedStyle(source).lineHeight));
}

source.readOnly = false;
const draft = new Draft(writing); // site.js would make one for a form, and keep it to itself
if (source.dataset.saved !== undefined) noteSaved(source.dataset.saved);
doubtRestoredText();
document.documentElement.classList.add("scripted");
complete(source);

form.addEventListener("input", ({ target }) => (target === source ? previewSoon() : changes++));
form.addEventListener("change", ({ target }) => {
  if (target.name === "new-files" && target.files.length) store(target.closest(".finder").querySelector("button"));
});
form.addEventListener("submit", (event) => {
  const { name, value } = event.submitter;
  if (isLeaving || (name === "and-then" && value === "download")) return;
  event.preventDefault();
  if (name === "remove-file" || STORING.includes(value)) store(event.submitter);
  else preview([name, value]);
});
form.addEventListener("click", (event) => {
  const number = event.target.dataset.line;
  if (number) event.preventDefault(), selectLine(number);
});
source.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  store(writing.querySelector("[value=save]"));
});
document.addEventListener("job-finished", (event) => {
  event.preventDefault();
  if (!byId("workbench", event.detail)) return event.target.remove(), warn("The page cannot tell how the check ended. Reload it; your text is kept.");
  showState(event.detail);
});

followReport();
if (source.value !== source.defaultValue || location.search.includes("job=")) previewSoon(0);
