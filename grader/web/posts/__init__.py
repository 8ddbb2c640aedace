"""What guards every form against stale pages, second clicks and lost text.

Each form begins with a stamp (`stamps`, `stamping`), which holds the `csrf` token too.
When the form is posted:

- `stale` compares what the page showed with what is stored now;
- `repeats` answers a second click with the reply to the first;
- `unsent` keeps what was typed if the post cannot be taken;
- `asking` has it confirmed, if the view wants that.
"""
