// An exam's clock, and saving answers as they are typed. The server keeps the time and decides;
// this page only counts down from what it was last told.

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
      this.left = (await reply.json()).left;
      if (!this.left) location.reload();
    } catch {
      // It goes on counting, and asks again.
    }
  },
};

// A draft whose text also goes to the server. The browser keeps it until the server has it.
class SavedDraft extends Draft {
  changed = new Set();
  static current;

  constructor(form) {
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
    this.label(name, `This is what the server has saved. In this browser you had typed: ${draft.values.join("; ")}`);
  }

  keep(name) {
    super.keep(name);
    this.changed.add(name);
    this.plan(examClock.left < 10 ? 0 : SAVE_PAUSE);
  }

  plan(pause) {
    const waiting = this.changed.size;
    this.say(waiting ? this.failure ?? "Saving…" : "All that you have typed is saved.", Boolean(waiting && this.failure));
    if (waiting) this.timer ??= setTimeout(() => ((this.timer = null), this.flush()), pause);
  }

  say(text, hasFailed) {
    const status = document.querySelector(".save-status");
    if (!status || !this.form.isConnected) return;
    status.ariaLive = hasFailed ? "assertive" : "off";
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("failed", hasFailed);
  }

  // One request at a time, so that an older text never arrives after a newer one.
  flush() {
    return (this.sending = Promise.resolve(this.sending).then(() => this.send()));
  }

  async send() {
    if (!this.changed.size || !this.form.isConnected) return;
    const [names, typed] = [[...this.changed], this.typed()];
    const wanted = [...names, "csrf_token", "form-owner", "problem-number"];
    const fields = [...new FormData(this.form)].filter(([name, value]) => wanted.includes(name) && typeof value === "string");
    const body = new URLSearchParams([...fields, ...names.map((name) => ["saved-part", name])]);
    const options = { method: "POST", body, keepalive: String(body).length < 60_000, signal: AbortSignal.timeout(PATIENCE) };
    const reply = await fetch(this.form.getAttribute("data-saves"), options).catch(() => null);
    this.failure = reply?.status === 204 ? null : SavedDraft.why(reply);
    if (reply?.status === 409) examClock.ask();
    for (const name of this.failure ? [] : names) {
      this.saved.set(name, typed.get(name));
      super.keep(name);
      if (Draft.same(this.typed().get(name), typed.get(name))) this.changed.delete(name);
    }
    this.plan(this.failure ? RETRY_PAUSE : 0);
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
  if (!link || !draft?.changed.size || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await draft.flush();
  location.assign(link.href);
});
addEventListener("beforeunload", (event) => {
  if (SavedDraft.current?.failure && SavedDraft.current.changed.size && examClock.left) event.preventDefault();
});
// A sleeping device stops its own clock.
document.addEventListener("visibilitychange", () => (document.hidden ? SavedDraft.current?.flush() : examClock.ask()));

examClock.left = Number(examClock.element.dataset.left);
document.body.append(examClock.alert);
examClock.tick();
setInterval(() => examClock.tick(), 250);
document.addEventListener("problem-shown", () => examClock.tick());
