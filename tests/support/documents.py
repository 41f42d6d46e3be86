"""Small documents, made as the tests need them."""

import io

import pypdf
import typst

_PICTURE = '#image(bytes(range(64)), format: (encoding: "luma8", width: 8, height: 8))'
TENTS = """= Tents
#table(columns: 3, [Product], [Brand], [List price],
  [Alpine Explorer tent], [AlpineGear], [\\$349.95], [TrailMaster X4 tent], [OutdoorLiving], [\\$1,250.50])"""


def pdf(*pages, password=None):
    """Each page is Typst markup, or None for a scan."""
    data = typst.compile("\n#pagebreak()\n".join(page or _PICTURE for page in pages).encode(), ignore_system_fonts=True)
    if password is None:
        return data
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(locked := io.BytesIO())
    return locked.getvalue()


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
