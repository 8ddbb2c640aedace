// Other ways to give a graph, an ordering or a set. Each widget wraps the fields that the form
// sends, fills them in, and follows what is typed there. As custom elements, they start by
// themselves whenever the form is replaced.

const SVG = "http://www.w3.org/2000/svg";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(text, onclick, properties) {
  return make("button", { type: "button", className: "quiet", onclick, ...properties }, text);
}

function drawing(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function changed(field) {
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// The name that some text stands for. The server reads more than this, and has the last word.
function named(text, names) {
  const fold = (name) => name.replace(/[\s_]/g, "").toLowerCase();
  return names.find((name) => name === text.trim()) ?? names.find((name) => fold(name) === fold(text));
}

// The names in a list, with undefined for anything else in it.
function namesIn(text, names) {
  const pieces = text.replace(/^\s*[{[]|[}\]]\s*$/g, "").split(/(?:[,;→]|-?>|\band\b)(?![^(]*\))/);
  return pieces.flatMap((piece) => named(piece, names) ?? piece.split(/\s+/).filter(Boolean).map((word) => named(word, names)));
}

class Widget extends HTMLElement {
  connectedCallback() {
    this.listening = new AbortController();
    this.status = make("p", { className: "hint", role: "status" });
    this.start();
    this.addEventListener("input", (event) => this.show(event.target));
    this.show();
  }

  disconnectedCallback() {
    this.listening.abort();
  }

  get field() {
    return this.querySelector("input");
  }

  get names() {
    return JSON.parse(this.dataset.names);
  }

  write(text) {
    this.field.value = text;
    changed(this.field);
  }
}

// Tap a parent and then a child to add an arrow, or to take it away.
class GraphWidget extends Widget {
  start() {
    this.nodes = new Map(this.names.map((name) => [name, button(name, () => this.tap(name))]));
    this.arrows = drawing("svg", { "aria-hidden": "true" });
    const board = make("div", { className: "board", role: "group", ariaLabel: "Draw the arrows" }, this.arrows, ...this.nodes.values());
    board.style.setProperty("--nodes", this.nodes.size);
    [...this.nodes.values()].forEach((node, i) => {
      const angle = (2 * Math.PI * (i - 0.5)) / this.nodes.size;
      node.style.setProperty("--x", 0.5 + Math.sin(angle) / 2);
      node.style.setProperty("--y", 0.5 - Math.cos(angle) / 2);
    });
    board.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose(null));
    this.prepend(board, this.status);
    this.choose(null);
    new ResizeObserver(() => this.show()).observe(board);
  }

  choose(parent, done = "") {
    this.parent = parent;
    for (const [name, node] of this.nodes) node.ariaPressed = name === parent;
    const next = parent ? `Now tap a child of ${parent}.` : "Tap a parent and then its child, or type below. Tap both again to remove the arrow.";
    this.status.textContent = done + next;
  }

  tap(child) {
    const { parent } = this;
    if (!parent || parent === child) return this.choose(parent ? null : child);
    const { arrows, unread } = this.read();
    const arrow = `${parent} -> ${child}`;
    const removed = arrows.delete(arrow);
    arrows.delete(`${child} -> ${parent}`);
    const added = removed ? [] : [arrow];
    // Text that is not understood here is kept exactly as it was typed.
    this.write(unread && !removed ? `${this.field.value.replace(/[\s,]*$/, "")}, ${arrow}` : [...arrows.keys(), ...added, ...(unread ? [unread] : [])].join(", "));
    this.choose(null, `${removed ? "Removed" : "Added"} ${parent} → ${child}. `);
  }

  read() {
    const [arrows, unread] = [new Map(), []];
    for (const path of this.field.value.split(/[,;](?![^{(]*[})])/)) {
      if (/^\s*(none)?\s*$/i.test(path)) continue;
      const steps = path.split(/(-*>|→|<-*|←)/);
      const groups = steps.filter((_, i) => i % 2 === 0).map((group) => namesIn(group, this.names));
      if (groups.length < 2 || groups.some((group) => !group.length || group.includes(undefined))) {
        unread.push(path.trim());
        continue;
      }
      groups.slice(1).forEach((right, i) => {
        const [parents, children] = /[>→]/.test(steps[2 * i + 1]) ? [groups[i], right] : [right, groups[i]];
        for (const parent of parents) for (const child of children) arrows.set(`${parent} -> ${child}`, [parent, child]);
      });
    }
    return { arrows, unread: unread.join(", ") };
  }

  show() {
    const ends = [...this.read().arrows.values()].filter(([parent, child]) => parent !== child);
    this.arrows.replaceChildren(...ends.flatMap(([parent, child]) => this.arrow(this.nodes.get(parent), this.nodes.get(child))));
  }

  arrow(parent, child) {
    const board = this.arrows.getBoundingClientRect();
    const [from, to] = [parent, child].map((node) => node.getBoundingClientRect());
    const [dx, dy] = [to.x + to.width / 2 - from.x - from.width / 2, to.y + to.height / 2 - from.y - from.height / 2];
    const length = Math.hypot(dx, dy);
    if (!length) return [];
    // From the centre of a node to its edge. A node is a circle, drawn out sideways for a long name.
    const inside = ({ width, height }) => height / 2 + Math.min((((width - height) / 2) * Math.abs(dx)) / length, (height / 2) * Math.abs(dx / dy));
    const [start, tip] = [inside(from), length - inside(to) - 2];
    const place = `translate(${from.x + from.width / 2 - board.x} ${from.y + from.height / 2 - board.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    return drawing("path", { d: `M${start} 0H${tip - 10}v-4l10 4l-10 4v-4`, transform: place });
  }
}

// Drag a name, or move it with its buttons.
class OrderWidget extends Widget {
  start() {
    this.list = make("ol", { className: "movable", ariaLabel: "The order, from first to last" });
    this.items = new Map(this.names.map((name) => [name, this.item(name)]));
    this.list.append(...this.items.values());
    this.keep = button("Use this order", () => (this.save(), this.field.focus()));
    this.status.className = "unseen";
    this.prepend(this.list, this.keep, this.status);
  }

  item(name) {
    const item = make("li");
    const mover = (sign, word, step) => button(sign, ({ target }) => (this.move(item, this.place(item) + step), target.focus()), { ariaLabel: `Move ${name} ${word}` });
    const handle = make("span", { className: "handle", onpointerdown: (event) => this.drag(item, event) }, make("span", { className: "grip", ariaHidden: "true" }, "≡"), name);
    item.append(handle, mover("↑", "earlier", -1), mover("↓", "later", 1));
    item.dataset.name = name;
    return item;
  }

  place(item) {
    return [...this.list.children].indexOf(item);
  }

  move(item, place) {
    const others = [...this.list.children].filter((other) => other !== item);
    if (place < 0 || place > others.length || place === this.place(item)) return;
    item.before(...others.slice(0, place));
    item.after(...others.slice(place));
    this.save();
    this.status.textContent = `${item.dataset.name} is now ${place + 1} of ${this.items.size}.`;
  }

  drag(item, event) {
    if (event.button) return;
    const handle = event.currentTarget;
    handle.setPointerCapture(event.pointerId);
    item.classList.add("held");
    handle.onpointermove = ({ clientY }) => {
      const above = [...this.list.children].filter((other) => other.getBoundingClientRect().bottom < clientY);
      this.move(item, Math.min(above.length, this.items.size - 1));
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      item.classList.remove("held");
    };
  }

  get order() {
    return [...this.list.children].map((item) => item.dataset.name);
  }

  save() {
    this.write(this.order.join(", "));
  }

  show() {
    const typed = namesIn(this.field.value, this.names).filter(Boolean);
    const order = [...new Set([...typed, ...this.order])];
    if (order.some((name, i) => name !== this.order[i])) this.list.append(...order.map((name) => this.items.get(name)));
    this.keep.hidden = Boolean(this.field.value.trim());
  }
}

// Ticks, of which "none" excludes the others.
class TicksWidget extends Widget {
  start() {
    this.ticks = [...this.querySelectorAll("[type=checkbox]")];
    this.none = this.ticks.pop();
  }

  show(source) {
    if (source === this.none && source.checked) for (const tick of this.ticks) tick.checked = false;
    if (this.ticks.some((tick) => tick.checked)) this.none.checked = false;
  }
}

// Where a figure shows all of the names, they can also be tapped there, or typed.
class SetWidget extends TicksWidget {
  start() {
    super.start();
    const values = this.ticks.map((tick) => tick.value);
    const figures = [...document.querySelectorAll(".part .fig, .statement .fig")].filter((figure) => figure.closest(".part")?.contains(this) ?? true);
    this.figure = figures.find((figure) => values.every((name) => nodesOf(figure).has(name)));
    if (!this.figure) return;
    this.box = make("input", { className: "answer", autocomplete: "off", spellcheck: false, oninput: () => this.follow(values) });
    this.append(make("label", { className: "hint" }, "Or tap the nodes in the figure, or type their names:", this.box));
    this.addEventListener("focusin", () => this.takeFigure());
    if (!this.figure.answers?.isConnected) this.takeFigure();
    this.offerFigure();
  }

  get partName() {
    return `part ${[...document.querySelectorAll(".part")].indexOf(this.closest(".part")) + 1}`;
  }

  // Under the figure, each part that it can answer has a button, which also shows that answer.
  offerFigure() {
    let choices = this.figure.nextElementSibling;
    if (!choices?.matches(".tapping")) this.figure.after((choices = make("p", { className: "tapping hint" }, "Tap nodes to answer ")));
    this.choice = button("", () => this.takeFigure());
    choices.append(this.choice);
    this.listening.signal.onabort = () => {
      this.choice.remove();
      if (!choices.children.length) choices.remove();
      if (this.figure.answers === this) this.showNodes([]);
    };
  }

  takeFigure() {
    const before = this.figure.answers;
    this.figure.answers = this;
    this.figure.querySelector("svg").role = "group"; // an image would hide its nodes
    for (const widget of [before, this]) if (widget?.choice && widget.isConnected) widget.show(widget.box);
  }

  follow(values) {
    const isNone = /^\s*(none|∅|\{\s*\})\s*$/i.test(this.box.value);
    const typed = isNone ? [] : namesIn(this.box.value, values);
    this.box.setCustomValidity(typed.includes(undefined) ? `Type some of ${values.join(", ")}, with commas between them, or none.` : "");
    for (const tick of this.ticks) tick.checked = typed.includes(tick.value);
    this.none.checked = isNone;
    this.isTyping = true;
    changed(this.none);
    this.isTyping = false;
  }

  show(source) {
    super.show(source);
    if (!this.figure) return;
    const answer = [...this.ticks, this.none].filter((tick) => tick.checked).map((tick) => tick.value).join(", ");
    if (source !== this.box && !this.isTyping) {
      this.box.value = answer;
      this.box.setCustomValidity("");
    }
    this.choice.textContent = answer ? `${this.partName}: ${answer}` : this.partName;
    this.choice.ariaPressed = this.figure.answers === this;
    if (this.figure.answers === this) this.showNodes(this.ticks);
  }

  showNodes(ticks) {
    for (const [name, node] of nodesOf(this.figure)) {
      const tick = ticks.find(({ value }) => value === name);
      const attributes = { role: "checkbox", tabindex: 0, "aria-label": name, "aria-checked": tick?.checked };
      for (const [key, value] of Object.entries(attributes)) tick ? node.setAttribute(key, value) : node.removeAttribute(key);
      node.onclick = () => tick?.click();
      node.onkeydown = (event) => {
        if (![" ", "Enter"].includes(event.key)) return;
        event.preventDefault();
        tick?.click();
      };
    }
  }
}

function nodesOf(figure) {
  const name = (node) => [...node.querySelectorAll(".fig-name")].map((line) => line.textContent).join(" ");
  return new Map([...figure.querySelectorAll("g.fig-node")].map((node) => [name(node), node]));
}

const WIDGETS = { "answer-graph": GraphWidget, "answer-order": OrderWidget, "answer-ticks": TicksWidget, "answer-set": SetWidget };
for (const [tag, widget] of Object.entries(WIDGETS)) if (!customElements.get(tag)) customElements.define(tag, widget);
