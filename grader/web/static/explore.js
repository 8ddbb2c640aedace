// Makes an explorer live. The server draws everything; this only fetches it and swaps it in.
"use strict";

(() => {
  const PAUSE = 100; // ms between requests while a slider is dragged
  const TYPING_PAUSE = 350;
  const explorer = document.getElementById("explorer");
  const announcer = document.getElementById("announcer");
  const typedSinceClick = new Map();
  let queue = Promise.resolve();
  let updateIsQueued = false;
  let timer = null;

  // Each step builds on the page that the last one left, so no click is lost on a slow line.
  function inTurn(step) {
    queue = queue.then(step).catch(reportError);
  }

  const nameOf = ({ id, dataset }) => id || dataset.node || dataset.action;

  function twinOf(element) {
    const candidates = [...explorer.querySelectorAll("[id], [data-node], [data-action]")];
    return candidates.find((each) => nameOf(each) === nameOf(element));
  }

  function formAddress() {
    const fields = [...new FormData(explorer.querySelector("form"))];
    return "?" + new URLSearchParams(fields.map(([name, value]) => [name, value.trim()]));
  }

  function enhance() {
    for (const element of explorer.querySelectorAll("[data-needs-script]")) element.hidden = false;
    for (const element of explorer.querySelectorAll("[data-without-script]")) element.hidden = true;
  }

  // While someone types or drags, their controls stay put and only what follows from them changes.
  function swapResults(page) {
    for (const region of explorer.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(region.id);
      if (fresh) region.replaceChildren(...fresh.childNodes);
    }
    for (const control of explorer.querySelectorAll("form [id]:is(input, textarea)")) {
      const fresh = page.getElementById(control.id);
      const invalid = fresh?.getAttribute("aria-invalid");
      if (invalid) control.setAttribute("aria-invalid", invalid);
      const follows = control.type === "range" && control !== document.activeElement;
      if (fresh && follows && !timer && !updateIsQueued) control.value = fresh.value;
    }
  }

  function swapAll(page) {
    const unfolded = explorer.querySelector("details")?.open;
    explorer.replaceChildren(...page.getElementById("explorer").childNodes);
    if (unfolded) explorer.querySelector("details")?.setAttribute("open", "");
    for (const [id, { value, checked }] of typedSinceClick) {
      Object.assign(document.getElementById(id) ?? {}, { value, checked });
    }
    enhance();
  }

  function keepingFocus(swap) {
    const focused = document.activeElement;
    swap();
    if (focused.isConnected) return;
    (twinOf(focused) ?? document.getElementById("upshot")).focus({ preventScroll: true });
  }

  async function load(address, swap, remember) {
    let page = null;
    try {
      const response = await fetch(location.pathname + address);
      page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // Reported below, like any answer that is not an explorer.
    }
    if (!page?.getElementById("explorer")) {
      const message = "The server did not answer, so what is below is out of date. Try again.";
      announcer.textContent = document.getElementById("headline").textContent = message;
      return;
    }
    announcer.textContent = page.getElementById("headline").dataset.plain;
    keepingFocus(() => swap(page));
    remember?.call(history, null, "", address);
  }

  function update() {
    cancel();
    if (updateIsQueued) return;
    updateIsQueued = true;
    inTurn(() => {
      updateIsQueued = false;
      typedSinceClick.clear();
      return load(formAddress(), swapResults, history.replaceState);
    });
  }

  function cancel() {
    clearTimeout(timer);
    timer = null;
  }

  explorer.addEventListener("input", ({ target }) => {
    const control = target.type === "range" ? document.getElementById(target.dataset.sets) : target;
    typedSinceClick.set(control.id, control);
    if (target.type === "range") {
      control.value = target.value;
      timer ??= setTimeout(update, PAUSE);
    } else {
      cancel();
      timer = setTimeout(update, target.type === "radio" ? 0 : TYPING_PAUSE);
    }
  });

  explorer.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });

  explorer.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link?.getAttribute("href")?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (timer) update();
    const fromBelow = link.closest(".onward");
    inTurn(async () => {
      const current = link.isConnected ? link : twinOf(link);
      if (current) await load(current.getAttribute("href"), swapAll, history.pushState);
      // On a phone the things to try are far below what they change.
      if (fromBelow && explorer.getBoundingClientRect().top < 0) explorer.scrollIntoView();
    });
  });

  addEventListener("popstate", () => {
    // A hash is the link that skips to the content.
    if (!location.hash) inTurn(() => load(location.search, swapAll));
  });
  enhance();
})();
