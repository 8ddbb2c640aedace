// Conveniences for the exercise editor, which works without them.

const source = document.getElementById("source");
const box = source.parentElement;
const gutter = box.querySelector(".gutter");
const MAX_NUMBERED = 5000;

function numberLines() {
  const lines = source.value.split("\n");
  const count = Math.min(lines.length, MAX_NUMBERED);
  while (gutter.children.length > count) gutter.lastChild.remove();
  for (let number = gutter.children.length + 1; number <= count; number++) {
    gutter.appendChild(document.createElement("span")).textContent = number;
  }
  source.rows = count + 2;
  source.cols = lines.reduce((most, line) => Math.max(most, line.length), 0) + 2;
  source.scrollTo(0, 0);
}

function scrollToLine(line) {
  box.scrollTop += line.getBoundingClientRect().top - box.getBoundingClientRect().top - 80;
}

for (const link of document.querySelectorAll("[data-line]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const lines = source.value.split("\n").slice(0, link.dataset.line);
    const end = lines.join("\n").length;
    source.setSelectionRange(end - lines.at(-1).length, end);
    source.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
    scrollToLine(gutter.children[lines.length - 1] ?? gutter.lastChild);
  });
}

// Saving loads the page again; come back to the same place in the text.
const place = `scroll ${source.form.dataset.draft}`;
box.addEventListener("scroll", () => sessionStorage.setItem(place, box.scrollTop));

source.form.addEventListener("submit", ({ submitter }) => {
  if (submitter?.value !== "preview") document.getElementById("waiting").textContent = "Checking…";
});
source.addEventListener("input", numberLines);

numberLines();
box.scrollTop = sessionStorage.getItem(place);
const faulty = gutter.querySelector(".faulty");
if (faulty) scrollToLine(faulty);
