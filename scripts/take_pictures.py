"""Takes the manual's pictures, by following its first homework in Chromium.

Run `python -m scripts.take_pictures` in a checkout, after `make test` has installed the tools.
"""

import json
import re
import shutil
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from grader import clock
from tests.support.clicking import choose_exercise, fill, follow, press, sign_in
from tests.support.service import Service, run_grader

DOCS = Path(__file__).parents[1] / "docs"
COLOURS = 128  # enough for a page, at a third of the bytes


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        data = Path(folder, "data")
        sample = json.loads(run_grader("demo", "--data", data, "--students", 40, "--json").stdout)
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        with Service(data) as service, playwright.chromium.launch(executable_path=program) as it:
            tab = new_tab(it, service.url)
            sign_in(tab, **sample["instructor"])
            first_homework(tab)
            results(tab)
            tab = new_tab(it, service.url)
            sign_in(tab, **sample["students"][0])
            marked_problem(tab, sample["problem"])


def new_tab(browser: Browser, site: str) -> Page:
    return browser.new_page(base_url=site, device_scale_factor=1.5, timezone_id="Europe/London")


def save(tab: Page, name: str, down_to: str, width: int = 1000, start: str = "body") -> None:
    """The page from the top of one element to the foot of another."""
    tab.set_viewport_size({"width": width, "height": 900})
    tab.mouse.move(0, 0)
    tab.evaluate("document.activeElement.blur(); scrollTo(0, 0); document.fonts.ready")
    first, last = (tab.locator(each).first.bounding_box() for each in (start, down_to))
    assert first and last
    top, foot = max(0, first["y"] - 12), last["y"] + last["height"] + 12
    shot = tab.screenshot(
        full_page=True, clip={"x": 0, "y": top, "width": width, "height": foot - top}
    )
    picture = Image.open(BytesIO(shot)).convert("RGB")
    picture.quantize(COLOURS, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(
        DOCS / f"{name}.png", optimize=True
    )


def first_homework(tab: Page) -> None:
    follow(tab, "New course")
    fill(tab, title="Probability, spring term", short_name="stats-101")
    save(tab, "pictures/new-course", "main form")
    press(tab, "Create the course")

    follow(tab, "New assignment")
    fill(tab, title="Homework 1", due_at=f"{clock.now() + timedelta(7):%Y-%m-%d}T23:59")
    for name in ("marginals", "positive-test"):
        choose_exercise(tab, name)
    tab.fill("#search", "")
    save(tab, "pictures/new-assignment", "#topics", width=1100)
    press(tab, "Save the assignment")

    tab.goto("/c/stats-101/staff/")
    tab.locator("#join-link").evaluate(
        "box => box.value = box.value.replace(location.origin, 'https://grader.example.edu')"
    )
    save(tab, "pictures/join-link", "section.card")


def results(tab: Page) -> None:
    tab.goto("/c/demo/staff/gradebook")
    save(tab, "pictures/gradebook", "tbody tr:nth-child(5) th > *")
    follow(tab, "Insight")
    follow(tab, "positive")
    save(tab, "pictures/insight", "main section", start="main section")


def marked_problem(tab: Page, address: str) -> None:
    """The student does not weight the false alarms, and goes on correctly from that answer."""
    tab.goto(address)
    percentages = re.findall(r"([\d.]+)%", tab.inner_text(".statement"))
    prior, sensitivity, false_alarm = (float(each) / 100 for each in percentages)
    wrong = prior * sensitivity + false_alarm
    fill(tab, positive=f"{wrong:.1%}", posterior=f"({sensitivity:g} × {prior:g}) / {wrong:.3f}")
    tab.get_by_role("button", name="Submit answers").click()
    tab.wait_for_selector(".mark.carried")
    save(tab, "screenshot", "#part-posterior .mark", width=1100, start=".crumbs")


if __name__ == "__main__":
    main()
