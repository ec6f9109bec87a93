"""Parse numbers that are written in words."""

import re
from fractions import Fraction

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
BELOW_A_HUNDRED = _ONES + [f"{tens}-{_ONES[ones]}" if ones else tens for tens in _TENS for ones in range(10)]
_COUNTS = {word: count for count, word in enumerate(BELOW_A_HUNDRED)} | {"a": 1, "an": 1}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_UNITS = {"dozen": 12} | SCALES
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PARTS = (
    {word: parts for parts, word in enumerate(_ORDINALS.split(), start=3)}
    | {f"{word}th": _COUNTS[word] for word in _ONES[13:]}
    | {f"{word[:-1]}ieth": _COUNTS[word] for word in _TENS}
    | {f"{word}th": parts for word, parts in SCALES.items()}
    | {"half": 2, "quarter": 4}
)
_FACTORS: dict[str, int | Fraction] = {
    "twice": 2,
    "thrice": 3,
    "doubl": 2,
    "tripl": 3,
    "trebl": 3,
    "quadrupl": 4,
    "quintupl": 5,
    "halv": Fraction(1, 2),
}

# Each pattern is written with single spaces, which also stand for hyphens.
SMALL = rf"(?:(?:{'|'.join(_TENS)})(?: (?:{'|'.join(_ONES[1:10])})\b)?|{'|'.join(reversed(_ONES))})"
UNIT = rf"(?:{'|'.join(_UNITS)})"
_UNITS_ON = rf"(?: {UNIT}\b)"
LARGE = rf"(?:(?:half a|an?|{SMALL}) )?{UNIT}{_UNITS_ON}*(?: (?:and )?{SMALL}\b{_UNITS_ON}*)*"
WHOLE = rf"(?:{LARGE}|{SMALL})"
MIXED = rf"{WHOLE}(?: and a half| point(?: (?:{'|'.join(_ONES[:10])})\b)+)"
AMOUNT = rf"(?:{MIXED}|{WHOLE})"
PART = rf"(?:{'|'.join(_PARTS)})"
FACTOR = r"(?:twice|thrice|(?:doubl|tripl|trebl|quadrupl|quintupl|halv)(?:e[sd]?|ings?))"
VAGUE = rf"(?:(?:a few|several|some) {UNIT}|(?:tens|{UNIT}s)(?: of {UNIT}s)?)"
ODDS = rf"({WHOLE}) (?:(?:times?|chances?|parts?) )?(?:in|out of) (?:every )?({WHOLE})"


def normalized(text: str) -> str:
    """Normalize `text` to lower-case words between single spaces, as the patterns expect."""
    return " ".join(re.findall(r"[^\s>*_-]+", text.lower()))


def _amount(phrase: str) -> Fraction:
    if phrase.endswith(" and a half"):
        return _amount(phrase.removesuffix(" and a half")) + Fraction(1, 2)
    whole, _, decimals = phrase.partition(" point ")
    total, group = Fraction(0), Fraction(0)
    for word in whole.replace("half a", "half").split():
        if word in _UNITS:
            if _UNITS[word] > total and not group:  # A thousand million.
                total, group = Fraction(0), total
            group = (group or Fraction(1)) * _UNITS[word]
            if _UNITS[word] >= 1000:
                total, group = total + group, Fraction(0)
        elif word != "and":
            group += Fraction(1, 2) if word == "half" else _COUNTS[word]
    return total + group + Fraction("0." + "".join(str(_COUNTS[word]) for word in decimals.split()) + "0")


def count(phrase: str) -> tuple[Fraction, Fraction] | None:
    """Parse words such as `seven hundred`. Returns the value, and the place value of its last digit."""
    found = re.fullmatch(rf"({AMOUNT}|an?(?= per))( per ?cent)?", phrase)
    if found is None:
        return None
    scale = Fraction(1, 100 if found[2] else 1)
    places = len(found[1].partition(" point ")[2].split()) or found[1].endswith("half")
    return _amount(found[1]) * scale, scale / 10**places


def ratio(phrase: str) -> Fraction | None:
    """The value of `twice`, `halving`, `two thirds`, `ten times`, `one in a thousand` and the like."""
    if re.fullmatch(FACTOR, phrase):
        return next(Fraction(factor) for stem, factor in _FACTORS.items() if phrase.startswith(stem))
    if found := re.fullmatch(rf"(?:(an?|{WHOLE}) )?({PART})s?", phrase):
        return _amount(found[1] or "one") / _PARTS[found[2]]
    if found := re.fullmatch(rf"({AMOUNT})(?: times| ?fold)", phrase):
        return _amount(found[1])
    if (found := re.fullmatch(ODDS, phrase)) and _amount(found[2]):
        return _amount(found[1]) / _amount(found[2])
    if found := re.fullmatch(rf"(an|{SMALL}) orders? of magnitude", phrase):
        return Fraction(10) ** int(_amount(found[1]))
    return None


def span(phrase: str) -> tuple[int, int] | None:
    """The least and the most that `thousands` or `a few dozen` can mean."""
    if not re.fullmatch(rf"{VAGUE}(?: of times)?", phrase):
        return None
    first, *others = (10 if word == "ten" else _UNITS[word] for word in re.findall(rf"ten|{UNIT}", phrase))
    if not phrase.split()[0].endswith("s"):
        return 2 * first, 10 * first
    # Each range ends where the next begins: "hundreds" end at 2,000, where "thousands" begin.
    following = next((unit for unit in SCALES.values() if unit > first), 1000 * first)
    scale = others[0] if others else 1
    return 2 * first * scale, 2 * following * scale
