"""Numbers as a lab prints them, and the verdict on a printed bound."""

import math
from decimal import Decimal

from lemlib.results import Verdict, round_down, round_up, verdict

_VERDICTS = {
    Verdict.VACUOUS: "That is vacuous: no loss can be higher.",
    Verdict.NO_BETTER_THAN_GUESSING: "That does not show that the {} beats guessing.",
    Verdict.NON_VACUOUS: "That is non-vacuous: the {} beats guessing.",
}


def _written(value: float, digits: int) -> str:
    if math.isnan(value):
        raise ValueError("a lab cannot show NaN: say in words that the formula does not apply")
    if value == math.inf:
        return "infinite"
    shown = value if isinstance(value, int) else f"{value + 0.0:.{digits}g}"
    return f"{Decimal(shown):,f}".replace("-", "−")


def num(value: float, digits: int = 3) -> str:
    """Round to `digits` significant digits. An `int` is printed whole.

    >>> num(0.22252), num(-1.5), num(18201), num(float("inf"))
    ('0.223', '−1.5', '18,201', 'infinite')
    """
    # Rounding error would otherwise print an exact zero as a long row of digits.
    return _written(round(value, 14), digits)


def up(value: float, digits: int = 3) -> str:
    """Round an upper bound up. Floating-point error past the twelfth digit is not counted.

    >>> up(0.416228), up(0.1 + 0.2)
    ('0.417', '0.3')
    """
    return _written(round_up(float(f"{value:.12g}"), digits), digits)


def down(value: float, digits: int = 3) -> str:
    """Round a lower bound down.

    >>> down(0.5837)
    '0.583'
    """
    return _written(round_down(float(f"{value:.12g}"), digits), digits)


def percent(share: float, digits: int = 3) -> str:
    """A share as a percentage, with a space that does not break."""
    return f"{num(100 * share, digits)}\N{NO-BREAK SPACE}%"


def read(shown: str) -> float:
    """Parse a printed number. Use it where a sentence compares two numbers, so that it is true as printed.

    >>> read("−1,250.5")
    -1250.5
    """
    return float(shown.replace(",", "").replace("−", "-"))


def meaning(shown: str, guessing: float, worst: float = 1, subject: str = "model") -> str:
    """A sentence that says whether the printed upper bound `shown` is vacuous, and whether it beats guessing.

    >>> meaning("0.417", guessing=0.5, subject="rule")
    'That is non-vacuous: the rule beats guessing.'
    """
    return _VERDICTS[verdict(read(shown), worst=worst, baseline=guessing)].format(subject)
