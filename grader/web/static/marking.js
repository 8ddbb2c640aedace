// Marking from the keyboard, and the running total. The keys work while the form has the focus.

const form = document.getElementById("mark");
const lines = [...form.querySelectorAll("[name=line]")];
const field = (name) => form.querySelector(`[name=${name}]`);
const press = (id) => document.getElementById(id)?.click();

function showTotal() {
  const typed = ["adjustment", "points-new"].map((name) => field(name).value.replace(",", ".").replace("−", "-"));
  const chosen = lines.filter((line) => line.checked).map((line) => line.dataset.points);
  const sum = [form.dataset.start, ...typed, ...chosen].reduce((total, points) => total + Number(points), 0);
  const total = Math.min(Math.max(sum, 0), form.dataset.worth);
  document.getElementById("total").value = Number.isNaN(total) ? "–" : Number(total.toFixed(2));
}

const KEYS = {
  enter: () => press("save"),
  s: () => press("skip"),
  p: () => press("previous"),
  c: () => field("comment").focus(),
  e: () => field("adjustment").select(),
  n: () => {
    form.querySelector("details").open = true;
    field("text-new").focus();
  },
};
lines.slice(0, 10).forEach((line, i) => (KEYS[(i + 1) % 10] = () => line.click()));

function actionOf({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "Enter" && KEYS.enter;
  if (target.matches("textarea, input:not([type=checkbox])")) return key === "Escape" && (() => form.focus());
  if (key === "Enter" && target.matches("a, button, summary")) return null;
  return KEYS[key.toLowerCase()];
}

form.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action(); // a key that is held down must not mark the next answer too
});
form.addEventListener("input", showTotal);
for (const hint of form.querySelectorAll("kbd, #keys")) hint.hidden = false;
showTotal();
if (!document.querySelector("[autofocus]")) form.focus({ preventScroll: true });
