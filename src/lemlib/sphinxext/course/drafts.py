"""Join a chapter's problems and their solutions in one page, a *draft*, that can be checked for any seed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from lemlib.sphinxext.contract import numerals
from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.faults import Fault
from lemlib.sphinxext.problems import SOLUTIONS
from lemlib.sphinxext.references import chapter_of

_OPENING = re.compile(r"\A---\n.*?^# [^\n]*\n\n\{my\}`explanation`\n", re.DOTALL | re.MULTILINE)
_PROBLEMS = re.compile(r"^## Problems\n(?:(?!## ).*\n)*", re.MULTILINE)
_SEED = re.compile(r"^problem_seed = 0$", re.MULTILINE)
_HOMEWORK_LABEL = re.compile(
    r"^[`:]{3,}\{problem\}.*\n(?!(?::.*\n)*?:difficulty: easy)(?::.*\n)*?:label: (\S+)", re.MULTILINE
)
_SOLUTION_LABEL = re.compile(r"^## (\S+)$", re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    """A chapter's opening lines, its Problems section, and the file of its solutions."""

    chapter: str
    opening: str
    problems: str
    problems_line: int
    solutions: str

    @property
    def name(self) -> str:
        return Path(self.chapter).name

    @property
    def number(self) -> int:
        return chapter_of(self.chapter)

    @property
    def solutions_path(self) -> str:
        return f"{SOLUTIONS}/{self.name}"

    def text(self, seed: int) -> str:
        return self.opening + _SEED.sub(f"problem_seed = {seed}", self.problems) + self.solutions

    def solutions_in(self, text: str) -> str:
        """The solutions' part of this draft's text, once its numbers are retyped."""
        return text.split("\n", (self.opening + self.problems).count("\n"))[-1]

    def at_source(self, fault: Fault) -> Fault:
        """Translate a fault's line in the draft to its line in the chapter or in the solutions' file."""
        line = fault.line - self.opening.count("\n")
        if line > (length := self.problems.count("\n")):
            return replace(fault, path=self.solutions_path, line=line - length)
        return replace(fault, path=self.chapter, line=self.problems_line + max(line, 1) - 1)

    def unpaired(self) -> Iterator[Fault]:
        """A fault if the solutions' headings are not the homework problems' labels, in order."""
        asked, solved = _HOMEWORK_LABEL.findall(self.problems), _SOLUTION_LABEL.findall(self.solutions)
        if asked != solved:
            yield Fault(
                self.solutions_path, 1, f"its headings must be the problems' labels: {', '.join(asked)}"
            )


def load(root: Path, chapter: str) -> Draft | None:
    """Read a chapter's draft, or return None if the chapter has no problems."""
    text = (root / chapter).read_text("utf-8-sig")
    opening, problems = _OPENING.search(text), _PROBLEMS.search(text)
    if not problems:
        return None
    if not opening:
        raise ValueError(
            f"{chapter}: to set problems, a chapter must open with front matter, its title, "
            "and then a paragraph that holds only {my}`explanation`"
        )
    file = root / SOLUTIONS / Path(chapter).name
    solutions = file.read_text("utf-8-sig") if file.exists() else ""
    return Draft(chapter, opening[0], problems[0], text.count("\n", 0, problems.start()) + 1, solutions)


def lost_digits(checked: CheckedPage) -> Iterator[Fault]:
    """Find numbers that are typed with too few digits for the values that a new seed gives.

    Retyping keeps each number's format, which could round one of a problem's givens, or round a result to 0.
    """
    givens = re.findall(r"^(\w+) = draw_givens\(", checked.page.text, re.MULTILINE)
    for mark in checked.page.marks:
        value = checked.value_of(mark) if mark.role == "num" else None
        if isinstance(value, int | float | Fraction) and value:
            typed = numerals.read(mark.text).value
            is_given = re.fullmatch(r"(\w+)\.\w+", mark.target) and mark.target.split(".")[0] in givens
            if abs(typed / Fraction(value) - 1) > (1e-9 if is_given else 0.1):
                message = f"says {mark.text} for {value} from {mark.target}: type it with more digits"
                yield Fault(checked.page.path, checked.page.line_at(mark.offset), message)
