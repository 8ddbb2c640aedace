// Highlights each <textarea data-language>, and indents in it. It stays a plain text box: its text
// is transparent, over a coloured copy. To add a language, add its pattern and its indent.

const words = (list) => `\\b(?:${list.replaceAll(" ", "|")})\\b`;
const LANGUAGES = {
  spec: {
    indent: "  ",
    opensBlock: /^[^#]*:\s*([|>][-+]?\s*)?(#.*)?$/,
    tokens: {
      comment: /(?<!\S)#.*/.source,
      keyword: /\b(?=\w)(?<=(?:^|\n) *(?:- +)?)[\w-]+:(?!\S)/.source,
      string: /\{\{.{0,400}?\}\}/.source,
      helper: /\b[a-z_]\w+(?=\()/.source,
      number: /\b\d+(?:\.\d+)?\b/.source,
    },
  },
  python: {
    indent: "    ",
    opensBlock: /:\s*(#.*)?$/,
    tokens: {
      comment: /#.*/.source,
      string: /"""[^]*?(?:"""|(?![^]))|'''[^]*?(?:'''|(?![^]))|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/.source,
      keyword: words(
        "and as assert async await break class continue def del elif else except False finally for from global if import in is lambda None nonlocal not or pass raise return True try while with yield",
      ),
      number: /\b\d[\d_]*\.?\d*(?:[eE][-+]?\d+)?/.source,
    },
  },
};

function span(className, textContent) {
  return Object.assign(document.createElement("span"), { className, textContent });
}

// One block for each line, which CSS numbers.
function colouredLines(text, { tokens }) {
  const pattern = new RegExp(Object.entries(tokens).map(([name, source]) => `(?<${name}>${source})`).join("|"), "g");
  const lines = [span("line", "")];
  const add = (name, piece) =>
    piece.split("\n").forEach((part, i) => {
      if (i) lines.push(span("line", ""));
      if (part) lines.at(-1).append(name ? span(`token-${name}`, part) : part);
    });
  let done = 0;
  for (const found of text.matchAll(pattern)) {
    add("", text.slice(done, found.index));
    add(Object.keys(tokens).find((name) => found.groups[name]), found[0]);
    done = found.index + found[0].length;
  }
  add("", text.slice(done));
  return lines;
}

// Unlike setting the value, this can be undone.
function type(box, text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function shiftLines(box, indent, isOutwards) {
  const start = box.value.slice(0, box.selectionStart).lastIndexOf("\n") + 1;
  const lines = box.value.slice(start, box.selectionEnd);
  const shifted = isOutwards ? lines.replace(new RegExp(`^( {1,${indent.length}}|\t)`, "gm"), "") : lines.replace(/^(?=.)/gm, indent);
  if (shifted === lines) return;
  const wasSelected = box.selectionStart < box.selectionEnd;
  box.setSelectionRange(start, box.selectionEnd);
  type(box, shifted);
  if (wasSelected) box.setSelectionRange(start, start + shifted.length);
}

// Tab indents only once someone has typed or clicked in the box, and Escape undoes that. So a
// person who is tabbing through the page is never caught here.
function helpIndenting(box, { indent, opensBlock }) {
  let takesTab = false;
  for (const event of ["beforeinput", "pointerup"]) box.addEventListener(event, () => (takesTab = true));
  box.addEventListener("blur", () => (takesTab = false));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") takesTab = false;
    if (box.readOnly || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") {
      const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
      type(box, `\n${line.match(/^[ \t]*/)[0]}${opensBlock.test(line) ? indent : ""}`);
    } else if (event.key !== "Tab" || !takesTab) return;
    else if (event.shiftKey || box.selectionStart < box.selectionEnd) shiftLines(box, indent, event.shiftKey);
    else type(box, indent);
    event.preventDefault();
  });
}

function enhance(box) {
  const language = LANGUAGES[box.dataset.language];
  const copy = span("source-copy", "");
  copy.ariaHidden = "true";
  box.before(copy);
  const follow = () => copy.scrollTo(box.scrollLeft, box.scrollTop);
  const paint = () => (copy.replaceChildren(...colouredLines(box.value, language)), follow());
  box.addEventListener("input", paint);
  box.addEventListener("scroll", follow);
  helpIndenting(box, language);
  paint();
}

document.querySelectorAll(".source-box > textarea[data-language]:first-child").forEach(enhance);
for (const hint of document.querySelectorAll(".source-keys")) hint.hidden = false;
