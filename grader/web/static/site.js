// Conveniences only: every page works without this script.

// A form marked data-draft keeps what is typed, in this browser, until it has been saved.
// data-draft-of names the saved state that the typing started from.
function keepDraft(form) {
  const key = `draft ${form.dataset.draft}`;
  const fields = [...form.querySelectorAll("input:not([type=hidden], [type=file]), textarea")];
  const state = (field) => (["checkbox", "radio"].includes(field.type) ? "checked" : "value");
  const draft = JSON.parse(localStorage.getItem(key));
  if (draft?.of === form.dataset.draftOf) {
    fields.forEach((field, i) => {
      if (!field.readOnly && !field.disabled) field[state(field)] = draft.values[i];
    });
  } else {
    localStorage.removeItem(key);
  }
  form.addEventListener("input", () => {
    const values = fields.map((field) => field[state(field)]);
    localStorage.setItem(key, JSON.stringify({ of: form.dataset.draftOf, values }));
  });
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
  form.addEventListener("submit", () => localStorage.clear());
}

document.querySelectorAll("form[data-draft]").forEach(keepDraft);
