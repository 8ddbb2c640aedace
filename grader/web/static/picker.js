// The assignment form's exercises: a search, and a list of the chosen ones that follows each tick.

const byId = (id) => document.getElementById(id);
const [picker, chosen, search] = ["picker", "chosen", "search"].map(byId);
const topics = [...byId("topics").children];
const box = (row, name) => row.querySelector(`[name^="${name}-"]`);
const tick = (row) => row.querySelector("[type=checkbox]");
const title = (row) => tick(row).parentElement.textContent.trim();
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}|['’]/gu, "").toLowerCase();

function summarise() {
  const rows = [...chosen.children];
  const poolOf = (row) => box(row, "pool").value.trim();
  const given = rows.filter((row) => !poolOf(row));
  for (const line of picker.querySelectorAll(".take")) {
    const members = rows.filter((row) => poolOf(row) === line.dataset.pool);
    const take = line.querySelector("input");
    line.hidden = !members.length;
    if (members.length && document.activeElement !== take) take.value ||= "1";
    given.push(...members.slice(0, Number(take.value)));
  }
  const points = given.reduce((sum, row) => sum + (Number(box(row, "points").value.replace(",", ".")) || 0), 0);
  byId("choice").textContent = rows.length
    ? `Each student gets ${counted(given.length, "exercise")}, worth ${Number(points.toFixed(2))} points.`
    : "Nothing is chosen yet.";
}

function renumber() {
  [...chosen.children].forEach((row, i) => (box(row, "order").value = i + 1));
  summarise();
}

// Buttons replace the box for a row's place in the order.
function addButtons(row) {
  const order = box(row, "order").parentElement;
  if (order.hidden) return;
  order.hidden = true;
  const moves = {
    up: () => row.previousElementSibling?.before(row),
    down: () => row.nextElementSibling?.after(row),
  };
  for (const [way, move] of Object.entries(moves)) {
    const button = element("button", { type: "button", className: "quiet move", textContent: way === "up" ? "↑" : "↓" });
    button.setAttribute("aria-label", `Move ${title(row)} ${way}`);
    button.addEventListener("click", () => (move(), renumber(), button.focus()));
    order.before(button);
  }
}

async function showNotes(row) {
  const reply = await fetch(picker.dataset.notes + encodeURIComponent(tick(row).value)).catch(() => null);
  if (!reply?.ok || reply.redirected) return;
  const notes = await reply.json();
  row.querySelector(".notes").replaceChildren(...notes.map((note) => element("p", { textContent: note })));
}

function file(row) {
  if (tick(row).checked) {
    chosen.append(row);
    addButtons(row);
    showNotes(row);
  } else {
    topics.find((topic) => topic.dataset.topic === row.dataset.topic).querySelector("ul").prepend(row);
  }
  renumber();
}

function filter() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  let found = 0;
  for (const topic of topics) {
    const rows = [...topic.querySelectorAll(".exercise")];
    for (const row of rows) {
      const about = [topic.firstElementChild.textContent, row.dataset.topic, tick(row).value, title(row), row.querySelector(".tag").textContent];
      row.hidden = !words.every((word) => folded(about.join(" ")).includes(word));
    }
    const matches = rows.filter((row) => !row.hidden).length;
    topic.hidden = words.length > 0 && !matches;
    topic.open = words.length > 0;
    found += matches;
  }
  byId("found").textContent = words.length ? `${counted(found, "exercise")} to add` : "";
}

picker.addEventListener("change", ({ target }) => {
  if (target.name !== "exercises") return;
  // The row leaves its list, so the focus goes on to a neighbour.
  const row = target.closest(".exercise");
  const shown = [...row.parentElement.children].filter((other) => !other.hidden);
  const neighbour = shown[shown.indexOf(row) + 1] ?? shown[shown.indexOf(row) - 1];
  file(row);
  (neighbour ? tick(neighbour) : search).focus({ preventScroll: true });
});
picker.addEventListener("input", ({ target }) => (target === search ? filter() : summarise()));
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

search.closest(".finder").hidden = false;
byId("update").hidden = true;
// After Back or a reload, the browser may have restored ticks that the page does not have.
addEventListener("pageshow", () => {
  for (const row of picker.querySelectorAll(".exercise")) {
    if (tick(row).checked !== chosen.contains(row)) file(row);
  }
  const place = (row) => Number(box(row, "order").value);
  chosen.append(...[...chosen.children].sort((a, b) => place(a) - place(b)));
});
[...chosen.children].forEach(addButtons);
