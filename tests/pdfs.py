"""Small real PDFs, written from lines of text and their places."""

_FONTS = {
    "plain": "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    "bold": "<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>",
    "japanese": (
        "<</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/UniJIS-UTF16-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/Mincho/DW 1000"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 4>>>>]>>"
    ),
}


def text(x, y, words, size=10, bold=False):
    """`y` counts down from the top of the sheet."""
    font = "japanese" if not words.isascii() else "bold" if bold else "plain"
    encoded = words.encode("utf-16-be" if font == "japanese" else "ascii")
    return f"BT /{font} {size} Tf {x} {842 - y} Td <{encoded.hex()}> Tj ET"


def lines(x, y, every):
    return [text(x, y + 14 * n, words) for n, words in enumerate(every) if words]


def vertical_rule(x, top, bottom):
    return f"{x} {842 - bottom} 0.5 {bottom - top} re f"


def horizontal_rule(y, left, right):
    return f"{left} {842 - y} {right - left} 0.5 re f"


def pdf(*sheets, trailer="", sideways=False):
    """Each sheet is a list of drawing operations."""
    fonts = "".join(f"/{name}{font}" for name, font in _FONTS.items())
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(sheets)))
    paper = "/MediaBox[0 0 842 595]/Rotate 90" if sideways else "/MediaBox[0 0 595 842]"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(sheets)}/Kids[{kids}]>>"]
    for sheet in sheets:
        stream = "\n".join(["0 1 -1 0 842 0 cm" * sideways, *sheet])
        objects += [
            f"<</Type/Page/Parent 2 0 R{paper}/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}"
    return f"{body}{table}trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF".encode()
