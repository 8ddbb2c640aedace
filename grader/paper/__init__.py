"""Work without a server: printed worksheets, and the marking of a table of answers."""
