"""Scans lines of a letter and three whole numbers, as DIMACS files have by the million.

NumPy's own text readers take longer over them than everything else in loading a road map.
"""

from typing import Any

import cython


def scan_records(text: Any, letter: int, columns: Any, count: int) -> int:
    """Write the records in `text` to the three `columns`, from `count` on; return the new count.

    Blank lines and comments are passed over. Any other line that is not such a record gives -1.
    `text` must end in a line feed, which stops every scan, and `columns` have room for each line.
    """
    at = 0
    with cython.nogil:
        while at < text.shape[0]:
            if text[at] == ord("c"):
                while text[at] != ord("\n"):
                    at += 1
            elif text[at] == letter:
                at += 1
                for column in range(3):
                    gap = at
                    while text[at] == ord(" ") or text[at] == ord("\t"):
                        at += 1
                    sign = 1
                    if at == gap:
                        return -1
                    if text[at] == ord("-"):
                        sign = -1
                        at += 1
                    first, value = at, 0
                    while ord("0") <= text[at] <= ord("9") and at - first < 18:  # fits 64 bits
                        value = 10 * value + (text[at] - ord("0"))
                        at += 1
                    if at == first:
                        return -1
                    columns[column, count] = sign * value
                count += 1
            while text[at] == ord(" ") or text[at] == ord("\t"):
                at += 1
            if text[at] != ord("\n"):
                return -1
            at += 1
    return count
