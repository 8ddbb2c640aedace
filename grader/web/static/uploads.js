// In an exam, a file goes to the server as soon as it is chosen, and so does its removal. They go
// one at a time and apart from the text, which a slow upload therefore never holds up.

const STALL = 60_000; // ms without progress, after which an upload starts again

// One file on its way, with the line under its part that tells how it goes. Subclasses say what to
// post (`address`, `fields`) and what to do with the reply (`take`, which is false if it refuses).
class Upload {
  // The server acts once on a form's id, so a repeat cannot undo what another device did meanwhile.
  id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  line = element("p");
  progress = element("progress", { ariaLabel: "Sent so far" });
  cancel = linkButton("Cancel", () => uploads.drop(this));
  request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress

  constructor(part, file) {
    Object.assign(this, { part, file, form: SavedDraft.current.form, name: `“${file.name}”` });
  }

  tell(...words) {
    this.line.replaceChildren(...words);
  }

  begin() {
    this.tell(`${this.name} is not saved yet. `, this.progress, " ", this.cancel);
  }

  refuse(why) {
    this.isRefused = true;
    this.line.className = "notice bad";
    const what = why.includes(this.file.name) ? "Not saved:" : `${this.name} was not saved.`;
    this.tell(`${what} ${why} `, linkButton("Dismiss", () => uploads.drop(this)));
  }

  // False if it has to be tried again.
  async send() {
    const fields = await this.fields();
    if (!uploads.queue.includes(this)) return true;
    if (fields.some(([, value]) => value.size > MAX_BYTES)) return this.refuse("It is larger than 10 MB. Choose a smaller copy."), true;
    const { status, responseText } = await this.post(fields);
    if (!status || status === 408 || status >= 500) return !uploads.queue.includes(this);
    const page = new DOMParser().parseFromString(responseText, "text/html");
    const why = status >= 400 && page.querySelector(".lead")?.textContent;
    if (status !== 200 || !this.take(page)) this.refuse(why || "Reload the page, sign in if asked, and try again.");
    return true;
  }

  post(fields) {
    const [body, request] = [new FormData(), this.request];
    const stamp = [...new FormData(this.form)].filter(([name]) => ["csrf_token", "form-owner", "problem-number"].includes(name));
    for (const field of [...stamp, ["form-id", this.id], ...fields]) body.append(...field);
    let timer;
    const watch = () => (clearTimeout(timer), (timer = setTimeout(() => request.abort(), STALL)));
    request.upload.onprogress = ({ loaded, total }) => {
      watch();
      this.progress.value = loaded / total;
      if (loaded) uploads.failed(false);
    };
    request.upload.onload = () => this.cancel.remove(); // the server may have it now
    request.open("POST", this.form.getAttribute(this.address));
    request.send(body);
    watch();
    return new Promise((done) => (request.onloadend = () => (clearTimeout(timer), done(request))));
  }
}

// A photo or a PDF. The reply is the problem's page, which has the files that the part has by now.
class Attachment extends Upload {
  address = "data-files";

  async fields() {
    return [[`upload-${this.part}`, (this.small ??= await shrunk(this.file))]];
  }

  take(page) {
    const [ours, theirs] = [document, page].map((each) => each.getElementById(`part-${this.part}`));
    const [list, remarks] = [`[id="files-${this.part}"]`, ":scope > :is(.mark, .notice)"];
    if (!theirs) return false;
    this.line.remove();
    if (!ours?.querySelector(list) || !theirs.querySelector(list)) return true; // the part has closed
    offerRemoval(theirs);
    ours.querySelector(list).replaceWith(theirs.querySelector(list));
    for (const old of ours.querySelectorAll(remarks)) old.remove();
    ours.querySelector(":scope > .hint").after(...theirs.querySelectorAll(remarks));
    announcer.textContent = `${this.name} is saved.`;
    return true;
  }
}

class Removal extends Attachment {
  name = "Removing the file";

  async fields() {
    return [[`remove-${this.part}`, this.file.name]];
  }
}

// A program's file. The server reads it, and its code is then saved as if it had been typed.
class Program extends Upload {
  address = "data-program";

  async fields() {
    return [["program", this.file]];
  }

  take() {
    if (this.request.getResponseHeader("content-type") !== "application/json") return false;
    this.swapIn([JSON.parse(this.request.responseText).text], false);
    return true;
  }

  // What was in the box is never lost: it can be swapped back, and forth again.
  swapIn(values, isUndone) {
    const draft = SavedDraft.current;
    const earlier = draft.typed().get(this.part);
    draft.fill(this.part, values);
    draft.flush();
    const button = linkButton(isUndone ? "Redo" : "Undo", () => this.swapIn(earlier, !isUndone).focus());
    this.line.className = "muted";
    this.tell(isUndone ? "Your earlier code is back in the box. " : `The code of ${this.name} is now in the box. `, button);
    return button;
  }
}

// They outlive the form, which is replaced each time that it is marked.
const uploads = {
  queue: [], // not saved yet
  done: [], // whose lines are still shown
  key: `uploads ${document.querySelector("[name=form-owner]").value} ${location.pathname}`,

  get refused() {
    return this.done.filter((upload) => upload.isRefused);
  },

  get status() {
    if (!this.queue.length) return "";
    return this.waiting ? "Saving a file. The page goes on when that is done…" : "Saving a file…";
  },

  // Before the draft is made, which would take the boxes for removing a file for answers.
  takeOver(form) {
    offerRemoval(form);
    for (const upload of [...this.done, ...this.queue]) this.place(upload);
    form.addEventListener("change", ({ target: input }) => {
      if (input.type !== "file") return;
      const [part, Sort] = [input.name.replace("upload-", ""), input.hasAttribute("data-attaches") ? Attachment : Program];
      for (const old of this.refused) if (old.part === part) this.drop(old);
      for (const file of input.files) this.add(new Sort(part, file));
      input.value = "";
    });
  },

  place(upload) {
    document.getElementById(`uploads-${upload.part}`)?.append(upload.line);
  },

  add(upload) {
    upload.begin();
    this.place(upload);
    this.queue.push(upload);
    this.changed();
    this.flush();
  },

  drop(upload) {
    [this.queue, this.done] = [this.queue, this.done].map((all) => all.filter((each) => each !== upload));
    upload.request.abort();
    upload.line.remove();
    fileInput(upload.part)?.focus();
    this.failed(this.failure && this.queue.length);
  },

  flush() {
    return (this.sending ??= this.sendAll().finally(() => (this.sending = null)));
  },

  async sendAll() {
    clearTimeout(this.timer);
    for (let upload; (upload = this.queue[0]); ) {
      if (!(await upload.send())) {
        upload.progress.value = 0;
        this.timer = setTimeout(() => this.flush(), RETRY_PAUSE);
        return this.failed(true);
      }
      this.queue = this.queue.filter((each) => each !== upload);
      if (upload.line.parentNode) this.done.push(upload);
      this.failed(false);
    }
  },

  // For a link or Submit. It is false if a file is refused meanwhile.
  async waitFor() {
    const waiting = (this.waiting = [...this.queue]);
    this.changed();
    await this.flush();
    this.waiting = null;
    const refused = waiting.find((upload) => upload.isRefused);
    (refused ?? this.queue[0])?.line.scrollIntoView({ block: "center" });
    return !refused;
  },

  failed(hasFailed) {
    this.failure = hasFailed ? "A file is not saved: the server cannot be reached. Trying again." : "";
    this.changed();
  },

  // A browser forgets a chosen file with its page, so the next page must say what is missing.
  changed() {
    const names = [...this.refused, ...this.queue].filter((upload) => !(upload instanceof Removal)).map(({ name }) => name);
    stored("sessionStorage", (items) => items.setItem(this.key, names.join(", ")));
    SavedDraft.current.plan(SAVE_PAUSE);
  },

  reportUnsaved() {
    const names = stored("sessionStorage", (items) => items.getItem(this.key));
    stored("sessionStorage", (items) => items.removeItem(this.key));
    if (names) warn(`Not saved when this page was last open: ${names}. Only the files that it shows count.`);
  },
};

// The second click of a double click is ignored: by then the next file's button is in this place.
function linkButton(textContent, act) {
  return element("button", { type: "button", className: "link", textContent, onclick: ({ detail }) => detail > 1 || act() });
}

function fileInput(part) {
  return document.getElementsByName(`upload-${part}`)[0];
}

// Without JavaScript, a ticked file is removed by Submit. Here a button does it at once.
function offerRemoval(within) {
  for (const box of within.querySelectorAll(".attached [type=checkbox]")) {
    const part = box.name.replace("remove-", "");
    const remove = () => (uploads.add(new Removal(part, { name: box.value })), fileInput(part).focus({ preventScroll: true }));
    box.closest(".options").replaceWith(linkButton(box.parentElement.textContent.trim(), remove));
  }
}

document.addEventListener("problem-shown", () => uploads.reportUnsaved(), { once: true });
