"""Times as people and spreadsheets write them."""

import re
from collections.abc import Iterable

from engine.errors import InputError

_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]\d(?:[.,]\d+)?)")
_NUMBER = re.compile(r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’])\d{3}(?:(?!\1)[.,]\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_UNIT = re.compile(r"\s*(?:s|secs?|seconds?)$")
MAX_SECONDS = 10**7


class TimeReader:
    """Reads one table's times. Whether 1,234 is a fraction depends on the others, so it sees them all first."""

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        texts = [_bare(cell) for cell in cells if cell]
        certain = (re.search(r"([.,])\d+$", text) for text in texts if not _MAYBE_THOUSANDS.fullmatch(text))
        # Spreadsheets separate cells by semicolons where the comma is the decimal mark.
        self._decimal_marks = {found[1] for found in certain if found} or {"," if delimiter == ";" else "."}
        # A spreadsheet takes a typed 1:30 for half past one, and saves 01:30:00.
        self._seconds_always_zero = len(texts) > 2 and all(re.fullmatch(r"0|\d+:\d\d:00", text) for text in texts)

    def seconds(self, cell: str) -> float:
        text = _bare(cell)
        if clock := _CLOCK.fullmatch(text):
            hours, minutes, seconds = int(clock[1] or 0), int(clock[2]), float(clock[3].replace(",", "."))
            if hours and not seconds and (self._seconds_always_zero or hours >= 24):
                raise InputError(
                    f"{cell!r} is ambiguous: a spreadsheet may have made it from {hours}:{minutes:02} (mm:ss). "
                    "Write it in seconds"
                )
            return round(3600 * hours + 60 * minutes + seconds, 6)
        if unsure := _MAYBE_THOUSANDS.fullmatch(text):
            if self._decimal_marks != {unsure[1]}:
                whole = text.replace(unsure[1], "")
                raise InputError(f"{cell!r} is ambiguous. Write {whole} or, for a fraction, {text}0")
        elif grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        if not _NUMBER.fullmatch(text) or (value := float(text.replace(",", "."))) > MAX_SECONDS:
            raise InputError(f"{cell!r} is not a time. Write seconds from 0 (90.5), mm:ss or h:mm:ss")
        return value


def _bare(cell: str) -> str:
    return _UNIT.sub("", " ".join(cell.lower().split()))


def read_time(text: str | None) -> float | None:
    """One time that a user typed, or None if it is blank."""
    if text is None or not text.strip():
        return None
    try:
        return TimeReader([text], ",").seconds(text)
    except InputError as error:
        raise InputError(f"{error}.") from error
