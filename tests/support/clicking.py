"""What people do in Chromium, by the words on the page."""

from grader.marking import split_answer
from tests.support.browser import Page
from tests.support.school import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}}


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name).click()


def follow(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("link", name=name).first.click()


def fill(tab, **fields):
    for name, text in fields.items():
        tab.fill(f"[name={name}]", text)


def create_account(tab, link, **details):
    tab.goto(link)
    fill(tab, **details, password=PASSWORD)
    press(tab, "Create my account")


def sign_in(tab, login, password=PASSWORD):
    tab.goto("/login")
    fill(tab, login=login, password=password)
    press(tab, "Sign in")


def sign_in_unseen(tab, login, password=PASSWORD):
    """Gives the tab its cookies without showing it a page, which is quicker."""
    reply = tab.request.get("/login")
    url, fields = Page(reply.url, reply.status, reply.headers, reply.body()).form("Sign in")
    form = {name: value for name, (value,) in fields.items()} | {"login": login}
    assert tab.request.post(url, form=form | {"password": password}, max_redirects=0).status == 302


def start_course(tab, set_up_link):
    create_account(tab, set_up_link, name="Sample Instructor", login="instructor")
    follow(tab, "New course")
    fill(tab, title="Sample course", short_name="sample")
    tab.select_option("[name=time_zone]", "UTC")
    press(tab, "Create the course")


def choose_exercise(tab, name):
    """On the assignment form."""
    tab.fill("#search", name)
    tab.click(f"[name=exercises][value={name}]")


def answer(tab, problem, answers):
    """Type or tick the answers, submit them, and return each part's verdict."""
    for id, text in answers.items():
        values = split_answer(problem.parts[id].kind.name, text)
        for index, field in enumerate(tab.locator(f"#part-{id} input").all()):
            match field.get_attribute("type"):
                case "text":
                    field.fill(values[index])
                case "checkbox":
                    field.set_checked(field.get_attribute("value") in values)
                case "radio" if field.get_attribute("value") in values:
                    field.check()
    press(tab, "Submit answers")
    marks = {id: tab.locator(f"#part-{id} .mark") for id in answers}
    return {id: mark.get_attribute("class").split()[1] for id, mark in marks.items()}
