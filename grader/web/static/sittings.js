// Keeps the list of sittings up to date, except while the keyboard is in it.

const PAUSE = 15_000; // ms

setInterval(async () => {
  const shown = document.getElementById("sittings");
  if (!shown || document.hidden || shown.contains(document.activeElement)) return;
  const reply = await fetch(location.href).catch(() => null);
  const page = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page && page.getElementById("sittings");
  if (!fresh) return;
  const left = shown.querySelector(".scroll")?.scrollLeft;
  shown.replaceWith(fresh);
  fresh.querySelector(".scroll")?.scrollTo(left, 0);
}, PAUSE);
