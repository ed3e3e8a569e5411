"""Has LibreOffice write the workbooks in this folder. It needs Debian's libreoffice-calc and python3-uno."""

import base64
import subprocess
import tempfile
import time
from pathlib import Path

import uno
from com.sun.star.awt import Size
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale
from com.sun.star.sheet import TableFilterField

HERE = Path(__file__).resolve().parent
SCRATCH = Path(tempfile.mkdtemp())
PIPE = f"pipe,name={SCRATCH.name};urp;"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def options(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect():
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(120):
        try:
            remote = resolver.resolve(f"uno:{PIPE}StarOffice.ComponentContext")
            return remote.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", remote)
        except NoConnectException:
            time.sleep(0.5)
    raise TimeoutError("LibreOffice did not start.")


def workbook(rows):
    """A cell is a text, a number, a formula, or one of those with a number format."""
    book = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, options(Hidden=True))
    sheet = book.Sheets[0]
    english = Locale("en", "US", "")
    for y, row in enumerate(rows):
        for x, content in enumerate(row):
            value, pattern = content if isinstance(content, tuple) else (content, None)
            cell = sheet.getCellByPosition(x, y)
            if not isinstance(value, str):
                cell.Value = float(value)
            elif value.startswith("="):
                cell.Formula = value
            elif value:
                cell.String = value
            if pattern:
                key = book.NumberFormats.queryKey(pattern, english, False)
                cell.NumberFormat = key if key != -1 else book.NumberFormats.addNew(pattern, english)
    return book, sheet


def link(book, cell, label, address):
    field = book.createInstance("com.sun.star.text.TextField.URL")
    field.URL, field.Representation = address, label
    cell.Text.insertTextContent(cell.Text.createTextCursor(), field, False)


def save(book, name, **more):
    book.storeToURL((HERE / name).as_uri(), options(FilterName="Calc MS Excel 2007 XML", **more))


office = subprocess.Popen(["soffice", "--headless", f"-env:UserInstallation={SCRATCH.as_uri()}", f"--accept={PIPE}"])
desktop = connect()
try:
    book, sheet = workbook([["prompt", "seed"]] + [[cell, (1234, "#,##0")] for cell in [
        (0.2, "0%"), (19.9, "[$$-409]#,##0.00"), (123, "00000"), (1234567.891, "#,##0.0"), (-5, "0.00;(0.00)"),
        (1.5, "# ?/?"), (12345, "0.00E+00"), (2.5, '0.0" kg"'), (5551234567, "000-000-0000"), ("7", '"No. "@'),
        (45352, "YYYYMMDD"), ("=1/3", "0.00"), '="a"&" fox"', "two\nlines",
    ]])
    save(book, "formats.xlsx")
    # What LibreOffice shows, for the test to compare with.
    shown = options(FilterName="Text - txt - csv (StarCalc)", FilterOptions="44,34,76,1,,0,false,true,true")
    book.storeToURL((HERE / "formats.csv").as_uri(), shown)
    secret = (NamedValue("OOXPassword", "open sesame"), NamedValue("CryptoType", "Standard"))
    save(book, "password.xlsx", EncryptionData=uno.Any("[]com.sun.star.beans.NamedValue", secret))

    book, sheet = workbook([
        ["Spring range"],
        ["sku", "prompt", "aspect_ratio", "seed", "state"],
        ["a", "fox", "16:9", 1, "go"],
        ["b", "mug", "", 2, "go"],
        ["c", "filtered out", "4:3", 3, "wait"],
        ["d", "hidden", "3:2", 4, "go"],
        ["e", "cup", "", 5, "go"],
        ["f", "pot", ("4:3", ";;;"), 6, "go"],
    ])
    for merged in ["A1:E1", "C3:C4", "C6:C7"]:
        sheet.getCellRangeByName(merged).merge(True)
    table = sheet.getCellRangeByName("A2:E8")
    descriptor = table.createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    equal = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
    descriptor.setFilterFields((TableFilterField(Field=4, Operator=equal, StringValue="go"),))
    table.filter(descriptor)
    sheet.Rows[5].IsVisible = False
    sheet.Columns[3].IsVisible = False
    book.Sheets.copyByName(sheet.Name, "Old", 1)
    book.Sheets[1].IsVisible = False
    save(book, "hidden.xlsx")

    book, sheet = workbook([["prompt", "image"], [], ["mug", '=HYPERLINK("https://example.com/mug.png";"photo")'], ["cup"]])
    link(book, sheet.getCellRangeByName("A2"), "fox", "https://example.com/about")
    link(book, sheet.getCellRangeByName("B2"), "photo", "https://example.com/fox.png?w=1&h=2")
    link(book, sheet.getCellRangeByName("B4"), "photo", (HERE / "my photos/cup.png").as_uri())
    save(book, "links.xlsx")

    book, sheet = workbook([["prompt", "image"], ["fox"]])
    (SCRATCH / "pixel.png").write_bytes(base64.b64decode(PIXEL))
    picture = book.createInstance("com.sun.star.drawing.GraphicObjectShape")
    picture.GraphicURL = (SCRATCH / "pixel.png").as_uri()
    sheet.DrawPage.add(picture)
    picture.Size = Size(400, 400)
    picture.Anchor = sheet.getCellRangeByName("B2")
    save(book, "picture.xlsx")
finally:
    desktop.terminate()
    office.wait()
