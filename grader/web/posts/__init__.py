"""What guards every form against stale pages, second clicks and lost text.

The macro `csrf` puts a stamp on each form (`stamps`). When the form is posted:

- `stale` compares what the page showed with what is stored now;
- `repeats` answers a second click with the reply to the first;
- `unsent` keeps what was typed if the post cannot be taken;
- `asking` has it confirmed, if the view wants that.
"""
