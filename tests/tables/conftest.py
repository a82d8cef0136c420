import openpyxl
import pytest


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file whose path has a space and an accent in it."""
    folder = tmp_path / "mes données"
    folder.mkdir()

    def save(content, name="table.txt"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Write a workbook: `workbook(Words=[["form"], ["b l"]])`."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return workbook
