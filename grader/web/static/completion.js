// Completes and explains the words of a spec as they are typed. The server lists the words.

const MOST_OFFERED = 50;
const PROSE = new Set(["title", "statement", "solution", "stories", "ask", "hints", "say", "unit", "difficulty"]);
const VALUES_OF = { kind: "kind", topic: "topic", explore: "explorer", page: "explorer" };
const KEY = /^(\s*)(?:-\s+)?([\w-]+):(?:\s+(.*))?$/;

const indentOf = (line) => line.search(/\S|$/);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The keys that each line is under, outermost first. A line with only spaces counts as indented.
function outline(lines) {
  const open = [];
  return lines.map((line) => {
    const under = open.filter(({ indent }) => indent < indentOf(line));
    const [, , key, value = ""] = line.match(KEY) ?? [];
    if (/^\s*[^\s#]/.test(line)) open.splice(0, open.length, ...under, ...(key ? [{ key, indent: indentOf(line) }] : []));
    return { path: under.map(({ key }) => key), key, value };
  });
}

function fieldGroups(entries, [top, part, field, ...deeper]) {
  if (!top) return ["spec"];
  if (top !== "parts" || !part) return [];
  const kind = entries.find(({ path, key }) => key === "kind" && path[1] === part)?.value.match(/\w+/);
  if (!field) return ["part", `part:${kind}`];
  return (field === "mistakes" && [["mistake id"], ["mistake"]][deeper.length]) || [];
}

// The spec's own params and parts.
function ownNames(entries) {
  const named = entries.filter(({ path, key }) => key && path.length === 1 && ["params", "parts"].includes(path[0]));
  const help = ({ path, value }) => (path[0] === "params" ? `Your param: ${value}` : "The answer to this part.");
  return named.map((entry) => ({ name: entry.key, usage: entry.key, help: help(entry) }));
}

// The words that can stand at the caret, and whether they are keys there.
function context(text, caret, words) {
  const before = text.slice(0, caret).split("\n");
  const entries = outline(text.split("\n"));
  const [line, { path, key }] = [before.at(-1), entries[before.length - 1]];
  const of = (...groups) => words.filter(({ group }) => groups.includes(group));
  const inExpressions = () => ({ fitting: [...ownNames(entries), ...of("helper", "constant")] });
  if (line.lastIndexOf("{{") > line.lastIndexOf("}}")) return inExpressions();
  const groups = fieldGroups(entries, path);
  if (/^\s*[\w-]*$/.test(line) && groups.length) return { fitting: of(...groups), areKeys: true };
  const isField = groups.length > 0 || path[0] === "explore";
  if (isField && Object.hasOwn(VALUES_OF, key)) return { fitting: of(VALUES_OF[key]) };
  const [top, , field, , inner] = [...path, key];
  const isProse = PROSE.has(top) || (top === "parts" && (PROSE.has(field) || inner === "say"));
  const isCommentOrText = /(^|\s)#/.test(line) || /["']/.test(line.replace(/"[^"]*"|'[^']*'/g, ""));
  const isNewName = /^\s*\w*$/.test(line) && path.length === 1;
  return isProse || isCommentOrText || isNewName ? { fitting: [] } : inExpressions();
}

// The innermost function whose bracket is still open.
function openCall(line) {
  const calls = [];
  for (const [token, name] of line.matchAll(/\b(\w+)\(|[()]/g)) token === ")" ? calls.pop() : calls.push(name);
  return calls.findLast(Boolean);
}

export async function complete(box) {
  const list = element("ul", { id: "completions", role: "listbox", ariaLabel: "Words that fit here", tabIndex: 0, hidden: true });
  const help = element("p", { id: "word-help", className: "hint", ariaLive: "polite" });
  box.after(list);
  box.closest(".code").after(help);
  box.ariaAutoComplete = "list";
  box.setAttribute("aria-controls", list.id);
  const words = await fetch(box.dataset.words).then((reply) => reply.json()).catch(() => []);
  let offer; // what the list shows
  let explained;

  function atCaret() {
    const before = box.value.slice(0, box.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const found = context(box.value, box.selectionStart, words);
    const letters = found.fitting.some(({ name }) => name.includes("-")) ? /[\w-]/ : /\w/;
    let [start, end] = [box.selectionStart, box.selectionStart];
    while (letters.test(box.value[start - 1] ?? "")) start--;
    while (letters.test(box.value[end] ?? "")) end++;
    return { ...found, line, start, end, typed: before.slice(start), row: before.split("\n").length };
  }

  function explain(word) {
    if (word?.usage === explained) return;
    explained = word?.usage;
    help.replaceChildren(...(word ? [element("code", { textContent: word.usage }), ` ${word.help}`] : []));
  }

  // The word under the caret, or else the call that it is in, or else the line's field.
  function explainCaret() {
    const { fitting, line, start, end } = atCaret();
    const named = (among, wanted) => among.find(({ name }) => name === wanted);
    const fields = context(box.value, box.selectionStart - line.trimStart().length, words);
    const field = fields.areKeys ? named(fields.fitting, line.match(KEY)?.[2]) : undefined;
    explain(named(fitting, box.value.slice(start, end)) ?? named(fitting, openCall(line)) ?? field);
  }

  function open(isAskedFor) {
    const at = atCaret();
    const typed = at.typed.toLowerCase();
    const matching = at.fitting.filter(({ name }) => name.toLowerCase().startsWith(typed)).slice(0, MOST_OFFERED);
    const isWhole = !at.areKeys && matching.some(({ name }) => name === at.typed);
    const isWanted = isAskedFor || (typed && !isWhole && at.end === box.selectionStart && box.value[at.start - 1] !== ".");
    if (!isWanted || !matching.length) return close();
    offer = { ...at, matching };
    list.replaceChildren(...matching.map(({ name }, i) => element("li", { id: `completion-${i}`, role: "option", textContent: name })));
    list.hidden = false;
    const column = at.line.length - at.typed.length;
    const { lineHeight, paddingTop } = getComputedStyle(box);
    const below = parseFloat(paddingTop) + at.row * parseFloat(lineHeight) - box.scrollTop;
    const fitsBelow = below + list.offsetHeight <= box.offsetHeight; // or it would cover the help
    list.style.top = `${fitsBelow ? below : below - parseFloat(lineHeight) - list.offsetHeight}px`;
    list.style.left = `clamp(0px, ${column}ch + 2.5rem - ${box.scrollLeft}px, 100% - ${list.offsetWidth}px)`;
    choose(0);
  }

  function close() {
    offer = null;
    list.hidden = true;
    box.removeAttribute("aria-activedescendant");
    explainCaret();
  }

  function choose(index) {
    offer.chosen = (index + offer.matching.length) % offer.matching.length;
    [...list.children].forEach((item, i) => (item.ariaSelected = String(i === offer.chosen)));
    list.children[offer.chosen].scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", `completion-${offer.chosen}`);
    explain(offer.matching[offer.chosen]);
  }

  function accept(index) {
    const { name, group } = offer.matching[index];
    const ending = offer.areKeys ? ": " : group === "helper" ? "(" : "";
    box.setSelectionRange(offer.start, offer.end);
    const text = name + (box.value[offer.end] === ending[0] ? "" : ending);
    document.execCommand("insertText", false, text); // unlike setting the value, this can be undone
    close();
  }

  const KEYS = {
    ArrowDown: () => choose(offer.chosen + 1),
    ArrowUp: () => choose(offer.chosen - 1),
    Enter: () => accept(offer.chosen),
    Tab: () => accept(offer.chosen),
    Escape: close,
  };

  // On the way down, so that the list has Enter and Tab before source.js indents with them.
  function onKey(event) {
    const isAsking = event.ctrlKey && event.key === " ";
    if (event.isComposing || !(isAsking || (offer && KEYS[event.key] && !event.shiftKey))) return;
    event.preventDefault();
    if (event.key !== "Escape") event.stopPropagation();
    isAsking ? open(true) : KEYS[event.key]();
  }

  box.parentElement.addEventListener("keydown", onKey, { capture: true });
  box.addEventListener("input", ({ inputType, data }) => ((inputType === "insertText" && data?.length === 1) || offer ? open(false) : close()));
  box.addEventListener("keyup", ({ key }) => /^(Arrow|Home|End|Page)/.test(key) && !(offer && KEYS[key]) && close());
  for (const event of ["click", "blur"]) box.addEventListener(event, close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  list.addEventListener("click", ({ target }) => target !== list && accept([...list.children].indexOf(target)));
}
