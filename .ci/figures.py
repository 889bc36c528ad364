#!/usr/bin/env python3
"""Compare the numbers and table rows that Senn reads with those of independent readers.

    figures.py READER FOLDER [--details]

READER is the example `read` of senn-ingest. FOLDER holds PDF, DOCX and XLSX files. The other readers are
pdftotext (numbers) and pdfplumber (ruled tables), the XML of a DOCX, and openpyxl. Scans are left out.
Fails if a number is invented, under 99% are kept, or under 95% of table rows stand under a header.
"""

import argparse
import datetime
import html
import json
import re
import subprocess
import sys
import time
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pdfplumber

LEAST_KEPT = 0.99
LEAST_HEADED = 0.95
NUMBER = re.compile(r"[0-9]+(?:[.,'’][0-9]+)*")
RAISED_OR_LOWERED = re.compile(r"[⁰¹²³⁴-⁹]+|[₀-₉]+|[¼-¾⅓-⅞]")
# Word counts items and notes itself, so their numbers are nowhere in the XML.
COUNTED_BY_WORD = re.compile(r"^[# ]*(?:[A-Za-z]+\.? )?[0-9][0-9.]*\)? |(?<= )[0-9]{1,2}[.)] |\[[0-9]+\]", re.MULTILINE)

Table = list[list[str]]


@dataclass
class Reference:
    # For each number, the ways in which it may be written.
    numbers: set[frozenset[str]] = field(default_factory=set)
    # Not invented either: what a second reader sees, or the first when it is asked in another way.
    also_seen: set[str] = field(default_factory=set)
    tables: list[Table] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.numbers |= {frozenset([number]) for number in numbers(text)}


def numbers(text: str) -> set[str]:
    text = unicodedata.normalize("NFKC", RAISED_OR_LOWERED.sub(r" \g<0> ", text))
    return {re.sub("['’]", "", number) for number in NUMBER.findall(text)}


def pdftotext(file: Path, *options: str) -> str:
    return subprocess.run(["pdftotext", *options, file, "-"], capture_output=True, check=True).stdout.decode()


def read_pdf(file: Path, totals: Counter[str], seconds: dict[str, float]) -> Reference:
    reference, start = Reference(), time.perf_counter()
    reference.also_seen = numbers(pdftotext(file))
    seconds["pdftotext"] += time.perf_counter() - start
    # Only as single words does pdftotext keep a footnote's mark apart from the number before it.
    reference.add(html.unescape(" ".join(re.findall(r">([^<]*)</word>", pdftotext(file, "-bbox")))))
    start = time.perf_counter()
    with pdfplumber.open(file) as document:
        totals["pages"] += len(document.pages)
        for page in document.pages:
            reference.also_seen |= numbers(page.extract_text())
            reference.tables += [[[cell or "" for cell in row] for row in table] for table in page.extract_tables()]
    seconds["pdfplumber"] += time.perf_counter() - start
    return reference


def tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def docx_text(element: ElementTree.Element) -> str:
    name = tag(element)
    if name in ("del", "moveFrom", "Fallback"):
        return ""
    if name == "t":
        return element.text or ""
    text = "".join(docx_text(child) for child in element)
    is_raised = name == "r" and any(tag(inner) == "vertAlign" for inner in element.iterfind("{*}rPr/*"))
    return f" {text} " if is_raised or name in ("p", "tab", "br", "e", "sup", "sub", "num", "den", "deg") else text


def read_docx(file: Path) -> Reference:
    reference = Reference()
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"word/(document|header|footer|footnotes|endnotes)[0-9]*\.xml", name):
                root = ElementTree.fromstring(archive.read(name))
                reference.add(docx_text(root))
                for table in root.iterfind(".//{*}tbl"):
                    rows = table.iterfind("{*}tr")
                    reference.tables.append([[docx_text(cell) for cell in row.iterfind("{*}tc")] for row in rows])
    return reference


def spellings(value: object, number_format: str) -> Iterator[frozenset[str]]:
    """A format may round a cell's number, or show it as a percentage or as a day, or put signs before it."""
    if isinstance(value, int) and (parts := re.fullmatch(r"((?:\\.)+)#*([0#]+)", number_format)):
        shown_whole = parts[1].replace("\\", "") + str(value).zfill(len(parts[2].lstrip("#")))
        yield from (frozenset([number]) for number in numbers(shown_whole))
    elif isinstance(value, datetime.datetime):
        yield frozenset(value.strftime(form) for form in ("%d.%m.%Y", "%d.%m.%y", "%Y"))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        shown = (f"{abs(value) * factor:.{places}f}" for factor in (1, 100) for places in range(16))
        yield frozenset([*shown, str(abs(value))])
    elif value is not None:
        yield from (frozenset([number]) for number in numbers(str(value)))


def read_xlsx(file: Path) -> Reference:
    reference = Reference()
    for sheet in openpyxl.load_workbook(file, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            reference.also_seen |= numbers(sheet.title)
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                reference.numbers.update(spellings(cell.value, cell.number_format))
                if cell.comment:
                    reference.also_seen |= numbers(f"{cell.coordinate} {cell.comment.text}")
    return reference


def letters(cells: list[str]) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", "".join(cells))))


def markdown_rows(markdown: str) -> list[tuple[list[str], list[str]]]:
    """Each row of each table, with its header."""
    rows = []
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        header, _, *body = (re.split(r"(?<!\\)\|", line)[1:-1] for line in table.splitlines())
        rows += [(header, row) for row in body]
    return rows


def rows_with_figures(table: Table) -> Iterator[list[str]]:
    """Below the first row. A cell with figures on several lines is several rows that no rule parts."""
    for row in table[1:]:
        cells = [cell.strip() for cell in row if cell.strip()]
        is_stack = any(re.search(r"^[0-9.,]+\n[0-9.,]+$", cell, re.MULTILINE) for cell in cells)
        if len(cells) > 1 and not is_stack and any(NUMBER.fullmatch(cell.strip("$%()- ")) for cell in cells):
            yield cells


def compare(file: Path, markdown: str, reference: Reference, totals: Counter[str]) -> dict[str, list[str]]:
    own = numbers(markdown)
    stated = numbers(COUNTED_BY_WORD.sub(" ", markdown)) if file.suffix == ".docx" else own
    invented = stated - reference.also_seen.union(*reference.numbers)
    lost = [min(number, key=len) for number in reference.numbers if not number & own]

    rows = markdown_rows(markdown)
    # On a later page, the names are in the first rows of an earlier table.
    names = {letters([cell]) for table in reference.tables for row in table[:2] for cell in row} - {""}
    headed = [letters(row) for header, row in rows if any(name in letters(header) for name in names)]
    headed += {letters(header) for header, _ in rows}
    theirs = [row for table in reference.tables for row in rows_with_figures(table)]
    astray = [row for row in theirs if not any(all(letters([cell]) in own for cell in row) for own in headed)]

    totals.update(files=1, numbers=len(reference.numbers), invented=len(invented), lost=len(lost))
    unnamed = ["|".join(row) for header, row in rows if not letters(header)]
    totals.update(rows=len(rows), unnamed=len(unnamed), their_rows=len(theirs), astray=len(astray))
    faults = {"invented": sorted(invented), "lost": sorted(lost), "unnamed": unnamed}
    return faults | {"astray": ["|".join(row) for row in astray]}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("reader", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--details", action="store_true", help="name what differs in each file")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    seconds = {"senn": 0.0, "pdftotext": 0.0, "pdfplumber": 0.0}
    for file in sorted(file for file in arguments.folder.rglob("*") if file.suffix in (".pdf", ".docx", ".xlsx")):
        start = time.perf_counter()
        # Without a PATH that leads to tesseract, no figure comes from a picture.
        run = subprocess.run([arguments.reader.resolve(), file], capture_output=True, check=True, env={"PATH": ""})
        reading, taken = json.loads(run.stdout), time.perf_counter() - start
        if "tesseract" in reading.get("error", ""):
            totals["scans"] += 1
            continue
        if file.suffix == ".pdf":
            seconds["senn"] += taken
            reference = read_pdf(file, totals, seconds)
        else:
            reference = read_docx(file) if file.suffix == ".docx" else read_xlsx(file)
        totals["refused"] += "error" in reading
        for kind, faults in compare(file, reading.get("markdown", ""), reference, totals).items():
            if faults and arguments.details:
                print(f"{file.name}: {len(faults)} {kind}: {[fault[:60] for fault in faults[:5]]}")
    if not totals["numbers"]:
        sys.exit(f"{arguments.folder} has no PDF, DOCX or XLSX file with numbers.")

    kept = 1 - totals["lost"] / totals["numbers"]
    # Of the rows of Senn's tables, and of those that the other readers find.
    headed = [1 - totals[bad] / max(totals[of], 1) for bad, of in (("unnamed", "rows"), ("astray", "their_rows"))]
    speeds = {name: round(totals["pages"] / taken, 1) for name, taken in seconds.items() if taken}
    shares = {"kept": round(kept, 4), "headed": [round(share, 4) for share in headed]}
    print(json.dumps({**totals, **shares, "pages_a_second": speeds}))
    if totals["invented"] or kept < LEAST_KEPT or min(headed) < LEAST_HEADED:
        sys.exit("A number is invented, too many are lost, or too many rows lack their header. See --details.")


if __name__ == "__main__":
    main()
