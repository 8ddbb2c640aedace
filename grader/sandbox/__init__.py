"""Running a draft spec or a student's code in a confined process."""
