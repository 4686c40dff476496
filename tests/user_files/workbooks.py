"""Writes the parts of an .xlsx file that hold its cells."""

import io
import zipfile
from xml.sax.saxutils import escape

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"


def workbook(**sheets):
    """Each sheet maps the names of cells, such as "A1", to text or numbers."""
    parts = {f"xl/worksheets/{name}.xml": _sheet(cells) for name, cells in sheets.items()}
    listed = "".join(
        f'<sheet name="{name}" sheetId="{at}" r:id="{name}"/>' for at, name in enumerate(sheets, 1)
    )
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>'
    )
    parts["_rels/.rels"] = _relations("officeDocument", {"book": "xl/workbook.xml"})
    parts["xl/_rels/workbook.xml.rels"] = _relations(
        "worksheet", {name: f"worksheets/{name}.xml" for name in sheets}
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def _sheet(cells):
    written = "".join(
        f'<row><c r="{name}" t="inlineStr"><is><t>{escape(value)}</t></is></c></row>'
        if isinstance(value, str)
        else f'<row><c r="{name}"><v>{value}</v></c></row>'
        for name, value in cells.items()
    )
    return f"<worksheet><sheetData>{written}</sheetData></worksheet>"


def _relations(kind, targets):
    listed = "".join(
        f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for name, target in targets.items()
    )
    return f"<Relationships>{listed}</Relationships>"
