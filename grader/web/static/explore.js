// Makes an explorer live. The server draws everything; this only fetches it and swaps it in.
"use strict";

(() => {
  const PAUSE = 100; // ms between requests while a slider is dragged
  const TYPING_PAUSE = 350;
  const explorer = document.getElementById("explorer");
  const announcer = document.getElementById("announcer");
  let latest = 0;
  let timer = null;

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
      if (fresh && follows && !timer) control.value = fresh.value;
    }
  }

  function swapAll(page) {
    const unfolded = explorer.querySelector("details")?.open;
    explorer.replaceChildren(...page.getElementById("explorer").childNodes);
    if (unfolded) explorer.querySelector("details")?.setAttribute("open", "");
    enhance();
  }

  function keepingFocus(swap) {
    const focused = document.activeElement;
    swap();
    if (focused.isConnected) return;
    const name = ({ id, dataset }) => id || dataset.node || dataset.action;
    const candidates = [...explorer.querySelectorAll("[id], [data-node], [data-action]")];
    const twin = candidates.find((each) => name(each) === name(focused));
    (twin ?? document.getElementById("upshot")).focus({ preventScroll: true });
  }

  async function load(address, swap, remember) {
    const ticket = ++latest;
    let page = null;
    try {
      const response = await fetch(location.pathname + address);
      page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // Reported below, like any answer that is not an explorer.
    }
    if (ticket !== latest) return;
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
    load(formAddress(), swapResults, history.replaceState);
  }

  function cancel() {
    clearTimeout(timer);
    timer = null;
  }

  explorer.addEventListener("input", ({ target }) => {
    if (target.type === "range") {
      document.getElementById(target.dataset.sets).value = target.value;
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

  explorer.addEventListener("click", async (event) => {
    const address = event.target.closest("a")?.getAttribute("href");
    if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    cancel();
    const fromBelow = event.target.closest(".onward");
    await load(address, swapAll, history.pushState);
    // On a phone the things to try are far below what they change.
    if (fromBelow && explorer.getBoundingClientRect().top < 0) explorer.scrollIntoView();
  });

  addEventListener("popstate", () => {
    if (!location.hash) load(location.search, swapAll); // a hash is the link that skips to the content
  });
  enhance();
})();
