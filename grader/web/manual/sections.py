"""Which section of the manual explains each page of the service."""

# By endpoint, or by blueprint for all its other endpoints.
SECTIONS = {
    "home.index": "",
    "home.new_course": "instructors#2-create-a-course",
    "manual": "",
    "accounts": "students#getting-in",
    "sso": "students#getting-in",
    "student": "students#answering",
    "student.overview": "students#your-course-page",
    "student.assignment": "students#your-course-page",
    "student.history": "students#scores",
    "student.sitting": "students#exams",
    "written": "students#written-answers",
    "practice": "students#practice",
    "explore": "explorers",
    "admin": "operating#the-server-page",
    "platforms": "campus#register-an-lms",
    "lti": "campus#connect-a-course",
    "staff.course": "instructors#your-first-homework",
    "staff.course.settings": "instructors#course-settings",
    "staff.course.copy": "terms#copying-a-course",
    "staff.course.trail": "instructors#grades",
    "staff.assignments": "instructors#assignment-settings",
    "staff.assignments.duplicate": "terms#duplicating-an-assignment",
    "staff.extensions": "scores#extensions",
    "staff.exams": "exams#watching-the-sittings",
    "staff.exams.sitting": "exams#more-time",
    "staff.exams.accommodation": "exams#more-time",
    "staff.regrades": "scores#regrades",
    "staff.insight": "scores#insight",
    "staff.totals": "scores#the-total",
    "staff.marking": "marking-by-staff#marking-a-part-across-the-class",
    "staff.re_marks": "marking-by-staff#regrade-requests",
    "staff.grades": "instructors#grades",
    "staff.exercises": "editor",
    "staff.exercises.edit": "editor#the-editor",
    "staff.exercises.history": "editor#versions-names-and-built-ins",
    "staff.exercises.manage": "editor#versions-names-and-built-ins",
    "staff.people": "instructors#people",
    "staff.people.import_roster": "instructors#import-a-roster",
    "staff.people.new": "instructors#add-staff",
    "staff.corrections": "instructors#correct-a-persons-enrolment",
    "staff.lms": "campus#connect-a-course",
}


def about(endpoint: str) -> str:
    """The section's address within the manual. Where there is none, it is the contents.

    >>> about("staff.insight.exercise"), about("student.history"), about("")
    ('scores#insight', 'students#scores', '')
    """
    while endpoint and endpoint not in SECTIONS:
        endpoint = endpoint.rpartition(".")[0]
    return SECTIONS.get(endpoint, "")
