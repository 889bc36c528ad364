"""The labels of `tests/farms`: what an answer must and must not say, in any usual spelling of figures and days."""

import json
import re
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Nobody reads on for longer.
READ_CHARS = 700
MONTHS = [
    "januar",
    "februar",
    "märz",
    "april",
    "mai",
    "juni",
    "juli",
    "august",
    "september",
    "oktober",
    "november",
    "dezember",
]
FIGURE = re.compile(rf"(\d{{1,2}})\. ?({'|'.join(MONTHS)})(?: (\d{{4}}))?|\d[\d.,'’]*")


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def one_spelling(figure: re.Match[str]) -> str:
    """A day becomes "5.1.2027" or "5.1.", and a number "1250.5"."""
    if figure[2]:
        return f"{int(figure[1])}.{MONTHS.index(figure[2]) + 1}.{figure[3] or ''}"
    digits = re.sub("['’]", "", figure[0]).rstrip(",").replace(",", ".")
    match digits.split("."):
        case [day, month, year, *rest] if day and month and int(day) <= 31 and 1 <= int(month) <= 12 and not any(rest):
            return f"{int(day)}.{int(month)}.{'20' * (len(year) == 2)}{year}"
        case [whole, fraction] | [whole, fraction, ""] if fraction:
            return f"{Decimal(f'{whole}.{fraction}').normalize():f}"
    return digits


def comparable(text: str) -> str:
    return FIGURE.sub(one_spelling, " ".join(unicodedata.normalize("NFC", text).lower().split()))


def says(text: str, phrase: str) -> bool:
    """A word may have an ending, and a number no further digits."""
    wanted = comparable(phrase)
    end = r"(?![.]?\d)" if wanted[-1].isdigit() else ""
    return re.search(rf"(?<![\w])(?<!\d[.]){re.escape(wanted)}{end}", text) is not None


def is_right(question: Json, answer: str) -> bool:
    text = comparable(re.sub(r" ?\[\d+\]", "", answer)[:READ_CHARS])
    wanted = question["must_contain"]
    has_all = bool(wanted) and all(any(says(text, phrase) for phrase in alternatives) for alternatives in wanted)
    return has_all and not any(says(text, phrase) for phrase in question["must_not_contain"])
