"""Small PDF, Word, Excel and zip files. Those in tests/samples were saved by LibreOffice."""

import io
import zipfile
from pathlib import Path

import xlsxwriter
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

DOC, XLS = ((Path(__file__).with_name("samples") / name).read_bytes() for name in ("notice.doc", "posts.xls"))
_OFFICE = "http://schemas.openxmlformats.org"


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    for lines in pages:
        sheet, stream = writer.add_blank_page(600, 800), StreamObject()
        stream.set_data(("BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET").encode())
        sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        sheet.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def archive(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, body in members.items():
            packed.writestr(name, body)
    return file.getvalue()


def xlsx(*rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def docx(*paragraphs):
    """Each word is a run of its own, as editing leaves them."""
    runs = (("<w:r><w:t xml:space='preserve'>" + word + " </w:t></w:r>" for word in p.split()) for p in paragraphs)
    body = "".join(f"<w:p>{''.join(paragraph)}</w:p>" for paragraph in runs)
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
            "</Relationships>",
            "word/document.xml": f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body>'
            "</w:document>",
        }
    )
