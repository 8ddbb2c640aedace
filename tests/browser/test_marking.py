"""A written part in Chromium: a student attaches a photo, and two assistants mark by keyboard."""

import struct
import zlib
from random import Random

from grader.course.courses import Role
from tests.browser.test_accessibility import AXE, violations
from tests.support.school import PASSWORD, RIGHT
from tests.support.written import EXPLAIN

PHONE = {"viewport": {"width": 375, "height": 740}}


def large_photo():
    """Too large to be sent as it is."""
    random, png = Random(0), b"\x89PNG\r\n\x1a\n"
    rows = b"".join(b"\0" + random.randbytes(4000) for _ in range(3000))
    header = b"IHDR" + struct.pack(">IIB4x", 4000, 3000, 8)
    for chunk in (header, b"IDAT" + zlib.compress(rows, 0), b"IEND"):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return {"name": "page.png", "mimeType": "image/png", "buffer": png}


def test_from_a_photo_to_an_answered_request(school, line, new_tab):
    item, found = school.assign(EXPLAIN), []
    school.enrol()
    for n in (2, 3):
        school.submit(school.enrol(f"student{n}"), item, **RIGHT, why=rf"Since $P(R)^2$, {n}.")

    def signed_in(login, path, **options):
        tab = new_tab(line.url, **options)
        tab.goto(f"/login?next={path}")
        tab.fill("[name=login]", login)
        tab.fill("[name=password]", PASSWORD)
        press(tab, "Enter")
        return tab

    def press(tab, key):
        with tab.expect_navigation():
            tab.keyboard.press(key)

    def check(tab):
        found.extend(violations(tab) if AXE.exists() else ())

    student = signed_in("student1", school.path(item), **PHONE)
    student.fill("textarea", "They are independent:\n$$P(R_1, R_2) = P(R_1) P(R_2)$$")
    student.wait_for_selector(".reading math")
    student.set_input_files("[type=file]", large_photo())
    student.wait_for_selector("text=Not attached yet")
    student.click("text=Submit answers")
    student.wait_for_function(
        "() => document.querySelector('.attached img')?.naturalWidth === 2400"
    )
    check(student)

    part, markers = f"/c/sample/staff/marking/{item.id}/why", []
    for login, look in [("assistant1", {}), ("assistant2", PHONE)]:
        school.enrol(login, Role.ASSISTANT)
        markers.append(tab := signed_in(login, part, **look))
        check(tab)
        tab.focus("text=Mark the next answer")
        press(tab, "Enter")
    one, two = markers
    assert [tab.inner_text("h1") for tab in markers] == ["Sample student2", "Sample student3"]
    check(two)
    one.keyboard.type("12")
    assert one.inner_text("#total") == "6"
    press(one, "Enter")
    assert one.inner_text("h1") == "Sample student1"
    one.keyboard.type("13cSee 2 lines up.")
    check(one)
    press(one, "Control+Enter")
    assert "Other markers have the rest open" in one.inner_text("main")
    two.keyboard.type("e0")
    press(two, "Enter")
    assert "3 of 3 marked" in two.inner_text("main")

    student.reload()
    assert student.inner_text(".score") == "2 / 10"
    student.click("text=Query a mark")
    student.fill("#query-text", "I never called them disjoint.")
    student.click("text=Send the request")
    student.wait_for_selector("text=Waiting for a reply")
    check(student)
    one.goto("/c/sample/staff/marking")
    check(one)
    one.click("text=Sample student1")
    one.fill("#reply", "You did, on the photo.")
    check(one)
    one.click("text=Send the reply")
    one.wait_for_selector("text=No request is waiting")
    assert found == []
