"""The number under a product's bar code: its JAN, EAN, UPC or ISBN."""

import re
from unicodedata import normalize

_LABELLED = re.compile(
    r"""(?<![A-Za-z])(?:JAN|EAN|UPC|ISBN|GTIN|[Bb]ar\ ?code|バーコード)(?:[-\ ]?(?:8|1[0234])(?!\d))?
    [^\d\n]{0,12}?(\d(?:-?\d){6,12}-?[\dX])(?![\d-])""",
    re.VERBOSE,
)


def gtin_of(written: str) -> str | None:
    """Thirteen digits, so that one product's UPC and EAN, or old and new ISBN, are equal.

    An EAN-8 is padded with zeros, and a carton's code keeps its fourteen. None if the check digit is wrong.

    >>> gtin_of("4-06-519981-6"), gtin_of("036000291452"), gtin_of("036000291453")
    ('9784065199817', '0036000291452', None)
    """
    code = re.sub(r"[\s-]", "", normalize("NFKC", written)).upper()
    if re.fullmatch(r"[0-9]{9}[0-9X]", code):
        if sum((10 - at) * "0123456789X".index(digit) for at, digit in enumerate(code)) % 11:
            return None
        code = f"978{code[:9]}{_check_digit(f'978{code[:9]}')}"
    if not re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", code) or code[-1] != _check_digit(code[:-1]):
        return None
    return code.lstrip("0").zfill(13) if int(code) else None


def gtin_in(text: str) -> str | None:
    """The code that a text labels as one, unless it has several."""
    codes = set(map(gtin_of, _LABELLED.findall(normalize("NFKC", text)))) - {None}
    return codes.pop() if len(codes) == 1 else None


def _check_digit(digits: str) -> str:
    return str(-sum(int(digit) * (1 if at % 2 else 3) for at, digit in enumerate(reversed(digits))) % 10)
