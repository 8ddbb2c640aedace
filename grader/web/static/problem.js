// Makes a problem's page live: it shows how an answer is read, and marks without leaving the page.
// The server draws everything. After each marking, the document gets a "problem-shown" event.

const TYPING_PAUSE = 400; // ms
const TIMEOUT = 70_000; // ms; a proxy gives up after a minute
const NO_REPLY = "The server did not answer, so your answers may not have been sent. They are still here. Check your connection and try again.";
const RESEND = "form-resend"; // the name under which a draft keeps a post that met a fault
const main = document.getElementById("main");
const announcer = element("p", { className: "unseen", role: "status" });
let form, draft;
let sending = false;
let showings = 0;

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A field hides the form's property of the same name, and a part may be called "elements".
function named(name) {
  return [...form.querySelectorAll("input, textarea, select")].filter((each) => each.name === name);
}

function post(url, fields, signal) {
  const hasFile = [...fields].some(([, value]) => value.name);
  const texts = [...fields].filter(([, value]) => typeof value === "string");
  return fetch(url, { method: "POST", body: hasFile ? fields : new URLSearchParams(texts), signal });
}

// How an answer is read

function showReadings(part) {
  const fields = [...part.querySelectorAll("input[type=text], textarea:not([data-language])")];
  if (!fields.length || !form.getAttribute("data-reading")) return;
  const line = element("div", { className: "reading", ariaLive: "polite" });
  [...part.children].findLast((child) => child.contains(fields.at(-1))).after(line);
  let timer, request;

  async function read() {
    if (!part.classList.contains("unsent") || !part.isConnected) return line.replaceChildren();
    const wanted = [fields[0].name, "csrf_token", "problem-number"];
    const sent = [...new FormData(form)].filter(([name]) => wanted.includes(name));
    const { signal } = (request = new AbortController());
    try {
      const response = await post(form.getAttribute("data-reading"), sent, signal);
      line.innerHTML = response.ok && !response.redirected ? await response.text() : "";
    } catch {
      if (!signal.aborted) line.replaceChildren();
    }
    if (!signal.aborted) line.ariaBusy = "false";
  }

  part.addEventListener("input", () => {
    request?.abort();
    clearTimeout(timer);
    line.ariaBusy = "true";
    timer = setTimeout(read, TYPING_PAUSE);
  });
}

function flagInSummary({ target: part }) {
  const link = main.querySelector(`#feedback a[href="#${part.id}"]`);
  link?.querySelector(".tag")?.remove();
  if (part.classList.contains("unsent")) link?.append(element("span", { className: "tag warn", textContent: "changed, not sent" }));
}

// Hints stay open, through marking and reloading

function rememberOpened(part) {
  part.querySelectorAll("details").forEach((details, i) => {
    const key = `open ${draft.prefix}${part.id} ${i}`;
    details.open ||= Boolean(stored("sessionStorage", (items) => items.getItem(key)));
    details.addEventListener("toggle", () => stored("sessionStorage", (items) => items.setItem(key, details.open ? "yes" : "")));
  });
}

// Marking in place

async function send(url, fields, target) {
  if (sending) return;
  sending = true;
  form.ariaBusy = "true";
  const sent = draft.typed();
  let response, page;
  try {
    response = await post(url, fields, AbortSignal.timeout(TIMEOUT));
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // Reported below, like a proxy's error page.
  }
  sending = false;
  form.ariaBusy = "false";
  if (!page?.getElementById("main")) return warn(NO_REPLY);
  const isResend = new URLSearchParams(fields).has("form-arrived");
  if (isResend && response.status === 409) draft.forget(RESEND);
  if (!response.ok || !page.getElementById("answers")) return showFailure(page, response);
  for (const name of isResend ? [] : sent.keys()) draft.forget(name);
  if (isResend) draft.forget(RESEND);
  const typedSince = [...draft.typed()].filter(([name, values]) => !Draft.same(values, sent.get(name)));
  for (const [name] of typedSince) draft.keep(name);
  showMarked(page, target);
  history.replaceState(null, "", response.url);
}

function warn(text) {
  form.querySelector(".send-failed")?.remove();
  const notice = element("p", { className: "notice bad send-failed", role: "alert", textContent: text });
  (form.querySelector(".actions") ?? form.lastElementChild).after(notice);
  notice.scrollIntoView({ block: "nearest" });
  return notice;
}

function swap(page) {
  const fresh = page.getElementById("main");
  document.title = page.title;
  main.className = fresh.className;
  main.replaceChildren(...fresh.childNodes);
  // Parsed scripts do not run, and a module runs only once under one address.
  for (const script of main.querySelectorAll("script[src]")) {
    script.replaceWith(element("script", { type: script.type, src: `${script.src}#${++showings}` }));
  }
}

// The first part in view stays where it is on the screen, and the focus where it was.
function showMarked(page, target) {
  const anchor = [...form.querySelectorAll(".part")].find((part) => part.getBoundingClientRect().bottom > 0);
  const [top, pageTop, statementTop] = [anchor?.getBoundingClientRect().top, scrollY, main.querySelector(".statement").scrollTop];
  const focused = document.activeElement;
  const place = named(focused.name).indexOf(focused);
  swap(page);
  start();
  main.querySelector(".statement").scrollTop = statementTop;
  const twin = anchor && top < innerHeight && document.getElementById(anchor.id);
  scrollTo(0, twin ? scrollY + twin.getBoundingClientRect().top - top : pageTop);
  const feedback = document.getElementById("feedback");
  announcer.textContent = feedback?.innerText ?? main.querySelector(".notice")?.innerText ?? "";
  const asked = target && document.getElementById(target);
  if (asked) return asked.focus();
  const again = named(focused.name).filter(({ disabled }) => !disabled)[place];
  (again ?? feedback ?? main).focus({ preventScroll: true });
  if (again?.setSelectionRange && focused.selectionStart != null) again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  main.querySelector(":scope > .notice")?.scrollIntoView({ block: "nearest" });
}

// The server's page says why, and what to do. Back returns to the problem.
function showFailure(page, response) {
  const resend = page.querySelector("[name=form-arrived]")?.form;
  const isSubmission = resend?.getAttribute("action") === form.getAttribute("action");
  if (isSubmission) draft.write(RESEND, { values: [...new FormData(resend)] });
  history.pushState({ failed: response.status }, "");
  swap(page);
  form = null;
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus();
}

// Answers that met a fault of the server count from that moment, even once the problem has closed.
function offerResend() {
  const kept = draft.read(RESEND);
  if (!kept) return;
  const wasSavedSince = new Map(kept.values).get("form-shown") !== named("form-shown")[0].value;
  if (wasSavedSince) return draft.forget(RESEND);
  const button = element("button", { type: "button", className: "quiet", textContent: "Send them again" });
  warn("A fault of the server kept your last answers from being saved. If you send them again, they count from when you first sent them. ").append(button);
  button.addEventListener("click", () => {
    const fields = kept.values.map(([name, text]) => [name, name === "csrf_token" ? named(name)[0].value : text]);
    send(form.getAttribute("action"), fields);
  });
}

function start() {
  form = document.getElementById("answers");
  const parts = form.querySelectorAll(".part");
  parts.forEach(showReadings);
  form.addEventListener("draft-changed", flagInSummary);
  draft = form.hasAttribute("data-saves") ? new SavedDraft(form) : new Draft(form); // see exam.js
  parts.forEach(rememberOpened);
  offerResend();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (draft.readyToSubmit && !(await draft.readyToSubmit())) return;
    const [url, target] = (event.submitter?.getAttribute("formaction") ?? form.getAttribute("action")).split("#");
    send(url, new FormData(form, event.submitter), target === "feedback" ? null : target);
  });
  document.dispatchEvent(new Event("problem-shown"));
}

addEventListener("popstate", () => form || location.reload());
document.addEventListener("job-finished", (event) => {
  if (!form || !event.detail.getElementById("answers")) return;
  event.preventDefault();
  showMarked(event.detail);
});
document.body.append(announcer);
start();
