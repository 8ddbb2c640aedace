// An exam's clock, and saving answers as they are typed. The server keeps the time and decides;
// this page only counts down from what it was last told. Files are saved by uploads.js.

const CLOCK_PAUSE = 30_000; // ms between asking the server
const SAVE_PAUSE = 800; // ms after a change
const RETRY_PAUSE = 3000;
const PATIENCE = 15_000; // longer than the server waits for its database
const WARNINGS = [300, 60]; // seconds left

const examClock = {
  alert: Object.assign(document.createElement("p"), { className: "unseen", role: "alert" }),
  askedAt: -Infinity,

  get element() {
    return document.getElementById("clock");
  },
  get left() {
    return Math.max(0, (this.endsAt - performance.now()) / 1000);
  },
  set left(seconds) {
    this.endsAt = performance.now() + 1000 * seconds;
  },

  // A failed post's page has no clock.
  tick() {
    if (!this.element) return;
    const left = Math.ceil(this.left);
    const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map(Math.floor);
    const two = (number) => String(number).padStart(2, "0");
    this.element.querySelector("[role=timer]").textContent = left ? `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)} left` : "Time is up";
    this.element.classList.toggle("short", left <= WARNINGS[0]);
    if (WARNINGS.some((mark) => this.shown > mark && left <= mark)) this.alert.textContent = `${Math.ceil(left / 60)} min left.`;
    this.shown = left;
    if (performance.now() - this.askedAt > (left ? CLOCK_PAUSE : RETRY_PAUSE)) this.ask();
  },

  // Time may have been added, so only the server can say that it is over.
  async ask() {
    this.askedAt = performance.now();
    try {
      const reply = await fetch(this.element.dataset.asks, { signal: AbortSignal.timeout(PATIENCE) });
      const { left, times } = await reply.json();
      this.left = left;
      if (!this.left) location.reload();
      document.querySelector(".exam-times").textContent = times;
    } catch {
      // It goes on counting, and asks again.
    }
  },
};

// The exam's problems on which this browser has work that the server lacks. Only their own pages
// can send it, so every other page of the exam leads back to them.
const unsavedProblems = {
  prefix: `unsaved ${document.querySelector("[name=form-owner]").value} ${examClock.element.dataset.asks} `,
  notices: document.createElement("div"),

  note(address, isUnsaved) {
    const [key, title] = [this.prefix + address, document.querySelector("h1").textContent];
    stored("localStorage", (items) => (isUnsaved ? items.setItem(key, title) : items.removeItem(key)));
  },

  show() {
    const here = document.getElementById("answers")?.getAttribute("action");
    const all = (stored("localStorage", Object.entries) ?? []).filter(([key]) => key.startsWith(this.prefix) && key !== this.prefix + here);
    this.notices.replaceChildren();
    for (const [key, title] of all) {
      const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: "Some of your work is not saved. To save it, open " });
      notice.append(Object.assign(document.createElement("a"), { href: key.slice(this.prefix.length), textContent: title }), ".");
      this.notices.append(notice);
    }
    examClock.element?.after(this.notices);
  },
};

// A draft whose text also goes to the server. The browser keeps it until the server has it.
class SavedDraft extends Draft {
  static CLASH = "Not saved: this answer was changed on another device or tab.";
  static current;
  changed = new Set();
  clashes = new Map(); // by field, the digest of the other text; they wait for the student to choose
  drawn = new Map(this.saved); // what the page's marks and typeset text belong to

  constructor(form) {
    uploads.takeOver(form);
    super(form);
    SavedDraft.current = this;
    for (const [name, values] of this.typed()) if (!Draft.same(values, this.saved.get(name))) this.changed.add(name);
    this.plan(0);
  }

  // Text left in this browser must not replace what was saved later, perhaps on another device.
  restore(name) {
    const [draft, saved] = [this.read(name), this.saved.get(name)];
    if (!draft || Draft.same(draft.from, saved) || Draft.same(draft.values, saved)) return super.restore(name);
    this.forget(name);
    const text = `This is what the server has saved. In this browser you had typed: ${draft.values.join("; ")}`;
    this.label(name, text, { "Use that instead": () => this.fill(name, draft.values) });
  }

  keep(name) {
    super.keep(name);
    this.changed.add(name);
    this.plan(examClock.left < 10 ? 0 : SAVE_PAUSE);
  }

  label(name, text, actions) {
    const keepOurs = () => (this.acknowledge({ [name]: this.clashes.get(name) }), this.clashes.delete(name), this.keep(name));
    const showTheirs = () => ((this.isLeaving = true), location.reload());
    if (this.clashes?.has(name)) [text, actions] = [SavedDraft.CLASH, { "Show the other answer": showTheirs, "Keep this one": keepOurs }];
    super.label(name, text, actions);
    if (this.drawn && !Draft.same(this.typed().get(name), this.drawn.get(name))) this.block(name).classList.add("unsent");
  }

  get sendable() {
    return [...this.changed].filter((name) => !this.clashes.has(name));
  }

  get trouble() {
    return (this.sendable.length && this.failure) || (this.clashes.size && SavedDraft.CLASH) || uploads.failure;
  }

  get isSaved() {
    return !this.changed.size && !uploads.queue.length;
  }

  plan(pause) {
    if (!this.form.isConnected) return;
    unsavedProblems.note(this.form.getAttribute("action"), !this.isSaved);
    const all = `All that you have typed is saved${this.form.querySelector(".attached") ? ", and so are your files" : ""}.`;
    const saved = unsavedProblems.notices.hasChildNodes() ? "This page is saved, but another is not." : all;
    const bad = this.trouble || (uploads.refused.length && "A file was refused. Its part says why.");
    this.say(bad || uploads.status || (this.changed.size ? "Saving…" : saved), Boolean(bad));
    if (this.sendable.length) this.timer ??= setTimeout(() => ((this.timer = null), this.flush()), pause);
  }

  say(text, hasFailed) {
    const status = document.querySelector(".save-status");
    status.ariaLive = hasFailed ? "assertive" : "off";
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("failed", hasFailed);
  }

  // One request at a time, so that an older text never arrives after a newer one.
  flush() {
    return (this.sending = Promise.resolve(this.sending).then(() => this.send()));
  }

  // Saves the files and then the text. It is false if a file is refused, which the student must see.
  async flushAll() {
    this.flush();
    const wereTaken = await uploads.waitFor();
    await SavedDraft.current.flush();
    return wereTaken;
  }

  // Submitting without a file, or over another device's text, would waste an attempt.
  async readyToSubmit() {
    const wereTaken = await this.flushAll();
    const [clash] = this.clashes.keys();
    if (clash) this.block(clash).querySelector(".unsent-note button").focus();
    return wereTaken && !uploads.queue.length && !clash && this.form.isConnected;
  }

  // A request without a reply may have been stored. It is repeated before anything newer is sent,
  // or the server would take its text for another device's.
  async send() {
    if (!this.sendable.length || !this.form.isConnected) return;
    const isRepeat = Boolean(this.unanswered);
    const { names, typed, body } = (this.unanswered ??= this.request());
    const options = { method: "POST", body, keepalive: String(body).length < 60_000, signal: AbortSignal.timeout(PATIENCE) };
    const reply = await fetch(this.form.getAttribute("data-saves"), options).catch(() => null);
    if (reply?.status < 500) this.unanswered = null;
    this.failure = [204, 412].includes(reply?.status) ? null : SavedDraft.why(reply);
    if (reply?.status === 409) examClock.ask();
    if (this.failure) return this.plan(RETRY_PAUSE);
    const digests = JSON.parse(reply.headers.get("form-shown"));
    if (reply.ok) this.markSaved(names, typed, digests);
    else for (const name in digests) this.clashes.set(name, digests[name]), this.label(name);
    this.plan(0);
    if (isRepeat || !reply.ok) await this.send();
  }

  request() {
    const names = this.sendable;
    const wanted = [...names, "csrf_token", "form-owner", "form-shown", "problem-number"];
    const fields = [...new FormData(this.form)].filter(([name, value]) => wanted.includes(name) && typeof value === "string");
    return { names, typed: this.typed(), body: new URLSearchParams([...fields, ...names.map((name) => ["saved-part", name])]) };
  }

  markSaved(names, typed, digests) {
    this.acknowledge(digests);
    for (const name of names) {
      this.saved.set(name, typed.get(name));
      super.keep(name);
      if (Draft.same(this.typed().get(name), typed.get(name))) this.changed.delete(name);
    }
  }

  // Tells the server, with the next request, that this page knows of these texts.
  acknowledge(digests) {
    const shown = this.form.querySelector("[name=form-shown]");
    shown.value = JSON.stringify({ ...JSON.parse(shown.value), ...digests });
  }

  static why(reply) {
    if (!reply || reply.status >= 500) return "Not saved: the server cannot be reached. Trying again.";
    if (reply.status === 409) return "Not saved: this problem takes no more answers.";
    if (reply.status === 413) return "Not saved: an answer is too long.";
    return "Not saved. Reload the page and sign in if asked; this browser keeps what you typed.";
  }
}

// Following a link waits for the save, and the browser asks before leaving if that has failed.
document.addEventListener("click", async (event) => {
  const [link, draft] = [event.target.closest("a[href]:not([href^='#'], [target])"), SavedDraft.current];
  if (!link || !draft || draft.isSaved || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await draft.flushAll()) location.assign(link.href);
});
addEventListener("beforeunload", (event) => {
  const draft = SavedDraft.current;
  if (draft && examClock.left && (uploads.queue.length || (draft.trouble && !draft.isLeaving))) event.preventDefault();
});
// A sleeping device stops its own clock.
document.addEventListener("visibilitychange", () => (document.hidden ? SavedDraft.current?.flush() : examClock.ask()));

examClock.left = Number(examClock.element.dataset.left);
document.body.append(examClock.alert);
examClock.tick();
setInterval(() => examClock.tick(), 250);
unsavedProblems.show();
document.addEventListener("problem-shown", () => (examClock.tick(), unsavedProblems.show()));
