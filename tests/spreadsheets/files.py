"""Tables as the bytes of a file, and back."""

import csv
import io
import zipfile

from openpyxl import Workbook


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def from_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def as_xlsx(rows=None, *, hidden=(), **sheets):
    """A cell is a value, or a pair of a value and its number format."""
    book = Workbook()
    book.remove(book.active)
    for name, sheet_rows in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for number, row in enumerate(sheet_rows, 1):
            for column, content in enumerate(row, 1):
                value, shown_as = content if isinstance(content, tuple) else (content, None)
                cell = sheet.cell(number, column, value)
                if shown_as:
                    cell.number_format = shown_as
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edited(workbook, old, new):
    """A workbook with a piece of its first sheet's XML replaced."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            content = source.read(name)
            if name.endswith("sheet1.xml"):
                assert old in content
                content = content.replace(old, new)
            target.writestr(name, content)
    return file.getvalue()
