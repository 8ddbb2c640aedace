"""The tables and rules of a course. Services take a connection and raise `InputError`s."""
