// Follows the jobs that templates/jobs.html shows. Call `follow` for one that a script adds.

async function fetchPage(url) {
  const response = await fetch(url).catch(() => null);
  if (!response || response.status >= 500 || response.status === 429) return null;
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export async function follow(box) {
  const url = box.dataset.job || location.href;
  // Most jobs end within a second, so the pauses grow only after that.
  for (let asked = 0; box.isConnected; asked++) {
    const pause = Math.min(150 * 1.3 ** Math.max(0, asked - 5), 2000);
    await new Promise((resolve) => setTimeout(resolve, pause));
    const page = await fetchPage(url).catch(() => null);
    if (!page) continue;
    const latest = page.getElementById(box.id);
    if (!latest) {
      const event = new CustomEvent("job-finished", { bubbles: true, cancelable: true, detail: page });
      if (!box.dispatchEvent(event)) return;
      return box.dataset.job ? location.replace(url) : location.reload();
    }
    for (const part of ["[role=status]", "[data-progress]"]) {
      const [shown, fresh] = [box.querySelector(part), latest.querySelector(part)];
      if (shown.innerHTML !== fresh.innerHTML) shown.replaceChildren(...fresh.childNodes);
    }
  }
}

document.querySelectorAll("[data-job]").forEach(follow);
