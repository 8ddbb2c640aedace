// Conveniences only: every page works without this script.

// What is typed into a form marked data-draft is kept in this browser, field by field, until the
// server shows it as saved. Until then it is labelled with data-unsent, and can be undone.
class Draft {
  static LIFETIME = 30 * 24 * 3600 * 1000;

  constructor(form) {
    const owner = form.querySelector("[name=form-owner]")?.value;
    this.form = form;
    this.prefix = `draft ${owner ?? ""} ${form.getAttribute("data-draft")} `;
    // Each tab has its own draft. An account's also outlives the tab.
    this.stores = owner ? ["sessionStorage", "localStorage"] : ["sessionStorage"];
    this.saved = this.typed();
    for (const name of this.saved.keys()) this.restore(name);
    form.addEventListener("input", ({ target }) => this.saved.has(target.name) && this.keep(target.name));
  }

  static isTick = (field) => ["checkbox", "radio"].includes(field.type);
  static same = (a, b) => JSON.stringify(a.map((text) => text.trim())) === JSON.stringify(b.map((text) => text.trim()));

  fields(name) {
    const all = this.form.querySelectorAll("[name]:is(input, textarea, select):not([type=hidden], [type=file], [type=password])");
    return [...all].filter((field) => name === undefined || field.name === name);
  }

  typed() {
    const typed = new Map();
    for (const field of this.fields()) {
      if (!typed.has(field.name)) typed.set(field.name, []);
      if (field.checked || !Draft.isTick(field)) typed.get(field.name).push(field.value);
    }
    return typed;
  }

  fill(name, values) {
    const fields = this.fields(name);
    fields.forEach((field, i) => {
      if (Draft.isTick(field)) field.checked = values.includes(field.value);
      else field.value = values[i] ?? "";
    });
    fields[0]?.dispatchEvent(new Event("input", { bubbles: true }));
  }

  restore(name) {
    const draft = this.read(name);
    if (!draft) return;
    if (Draft.same(draft.values, this.saved.get(name))) return this.forget(name);
    if (this.fields(name).every((field) => field.readOnly || field.disabled)) {
      return this.label(name, `This can no longer change. You had typed, but not sent: ${draft.values.join("; ")}`);
    }
    this.fill(name, draft.values);
    this.write(name, draft);
    const moved = Draft.same(draft.from, this.saved.get(name)) ? "" : " What is saved has changed since you typed it.";
    this.label(name, `${this.unsent} Restored from this browser.${moved}`);
  }

  get unsent() {
    return this.form.getAttribute("data-unsent") ?? "Not saved yet.";
  }

  keep(name) {
    const [values, from] = [this.typed().get(name), this.saved.get(name)];
    if (Draft.same(values, from)) return this.forget(name), this.label(name, "");
    this.write(name, { values, from });
    this.label(name, this.unsent);
  }

  block(name) {
    const field = this.fields(name).at(-1);
    return field.closest(".part, .field") ?? field.parentElement;
  }

  label(name, text, actions = { Undo: () => this.fill(name, this.saved.get(name)) }) {
    const [field, block] = [this.fields(name).at(-1), this.block(name)];
    block.querySelector(".unsent-note")?.remove();
    block.classList.toggle("unsent", Boolean(text));
    if (text) {
      const note = Object.assign(document.createElement("p"), { className: "unsent-note", textContent: text });
      for (const [textContent, act] of Object.entries(actions)) {
        const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent });
        button.addEventListener("click", () => (act(), field.focus()));
        note.append(" ", button);
      }
      (block.querySelector(".reading") ?? [...block.children].find((child) => child.contains(field))).after(note);
    }
    block.dispatchEvent(new Event("draft-changed", { bubbles: true }));
  }

  read(name) {
    const found = this.stores.map((store) => stored(store, (items) => JSON.parse(items.getItem(this.prefix + name))));
    return found.find((draft) => draft?.at > Date.now() - Draft.LIFETIME);
  }

  write(name, draft) {
    const text = JSON.stringify({ ...draft, at: Date.now() });
    for (const store of this.stores) stored(store, (items) => items.setItem(this.prefix + name, text));
  }

  // Another tab may have kept different text since, and that stays.
  forget(name) {
    const ours = JSON.stringify(this.read(name)?.values);
    for (const store of this.stores) {
      stored(store, (items) => {
        if (JSON.stringify(JSON.parse(items.getItem(this.prefix + name))?.values) === ours) items.removeItem(this.prefix + name);
      });
    }
  }
}

// A browser may block its storage, or have none left.
function stored(store, use) {
  try {
    return use(window[store]);
  } catch {
    return null;
  }
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
  });
}

for (const select of document.querySelectorAll("[data-guess-zone] select")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

// The next person at a shared computer should find nothing.
for (const form of document.querySelectorAll("form[action='/logout']")) {
  form.addEventListener("submit", () => {
    for (const store of ["sessionStorage", "localStorage"]) stored(store, (items) => items.clear());
  });
}

// The problem page makes its own, each time that it is marked.
for (const form of document.querySelectorAll("form[data-draft]:not(#answers)")) new Draft(form);
