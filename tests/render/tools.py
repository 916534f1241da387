"""The programs that open our output, as its readers would."""

import io
import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def run(name, *arguments, **options):
    return subprocess.run([program(name), *map(str, arguments)], capture_output=True, timeout=900, **options)


def xelatex(source, folder):
    """The PDF of a document that compiles with no error, overfull box or missing character."""
    (folder / "out.tex").write_text(source, encoding="utf-8")
    done = run("xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "out.tex", cwd=folder)
    log = (folder / "out.log").read_text(encoding="utf-8", errors="replace")
    assert re.findall(r"(?m)^(?:!|Overfull|Missing character).*\n.*", log) == []
    assert done.returncode == 0
    return (folder / "out.pdf").read_bytes()


def stand_in_for_dingbats(folder):
    """hyperref, which beamer loads, opens this font for an invisible mark. A small TeX does not have it."""
    shutil.copy(run("kpsewhich", "cmr10.tfm", check=True).stdout.decode().strip(), folder / "pzdr.tfm")


def libreoffice(docx, folder):
    """The Word file as a PDF."""
    (folder / "out.docx").write_bytes(docx)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "out.docx", cwd=folder, check=True)
    return (folder / "out.pdf").read_bytes()


def pdf_text(pdf):
    return run("pdftotext", "-raw", "-enc", "UTF-8", "-", "-", input=pdf, check=True).stdout.decode()


def past_the_margin(pdf):
    """The words that reach into the 22 mm margins of an A4 page, give or take hanging punctuation."""
    boxes = run("pdftotext", "-bbox", "-", "-", input=pdf, check=True).stdout.decode(errors="replace")
    words = re.findall(r'<word xMin="([-\d.]+)" \S+ xMax="([-\d.]+)" [^>]+>([^<]*)', boxes)
    assert words
    return [word for left, right, word in words if float(left) < 62 - 8 or float(right) > 533 + 12]


def word_document(docx):
    """The tree of the main part, after checking that every part is well formed."""
    with zipfile.ZipFile(io.BytesIO(docx)) as archive:
        parts = {
            name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".xml")
        }
    return parts["word/document.xml"]


def word_text(docx, kind=WORD):
    return "".join(each.text or "" for each in word_document(docx).iter(f"{kind}t"))
