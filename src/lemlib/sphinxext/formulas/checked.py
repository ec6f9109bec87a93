"""The verdicts on one page's formulas. They are cached, so only a formula that has changed is evaluated."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lemlib.sphinxext.contract import marks, numerals
from lemlib.sphinxext.contract.pages import Page
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.faults import Fault
from lemlib.sphinxext.files import write_atomically
from lemlib.sphinxext.fingerprints import digest, of_code
from lemlib.sphinxext.formulas.comments import Formula

_OPT_OUT = re.compile(r"unchecked:\s*(\S.*)", re.DOTALL)
_PAGE_REMEDY = "put `% check: CASES` or `% unchecked: REASON` below it"
_LAB_REMEDY = "add to `Notes.checks`"


@cache
def _evaluator_code() -> str:
    return of_code(Path(__file__).parent)


@dataclass
class CheckedFormulas:
    page: Page
    result: Result
    value_of: Callable[[marks.Mark], object]
    """What the kernel computed for a mark."""
    file: Path | None = None
    """Where the verdicts are kept between builds."""

    @cached_property
    def formulas(self) -> list[Formula]:
        """The page's own formulas, and then its labs' equations."""
        if self.page.formulas is None:
            return []
        found = list(self.page.formulas.found)
        for lab in self.page.directives:
            if lab.name == "lab" and lab.argument in self.result.labs:
                notes = self.result.labs[lab.argument]["notes"]
                for tex, check in zip_longest(notes["equations"], notes["checks"]):
                    formula = Formula(tex or "", lab.start, check, lab=lab.argument)
                    if check and (opt_out := _OPT_OUT.fullmatch(check)):
                        formula = replace(formula, check=None, reason=opt_out[1].strip())
                    found.append(formula)
        return found

    def cases(self, formula: Formula) -> dict[str, Any]:
        """The pickled cases that the kernel made for a formula's check, with their counts, or an error."""
        return self.result.cases.get(formula.lab, {}).get(formula.check or "", {"error": "it did not run"})

    def mark_values(self, tex: str) -> dict[str, float]:
        """`\\num` stands for its value in full. Any other mark stands for what it shows."""
        values = {}
        for macro in marks.MACRO.finditer(tex):
            with suppress(ValueError, OverflowError):  # The evaluation reports a mark with no value.
                computed: Any = self.value_of(marks.from_macro(macro)) if macro["name"] == "num" else None
                values[macro[0]] = float(numerals.read(macro["text"]).value if computed is None else computed)
        return values

    def _evaluated(self, formula: Formula) -> str:
        from lemlib.sphinxext.formulas import verdicts  # Loads NumPy and Lark, which most builds do not need.

        cases = verdicts.unpack(self.cases(formula)["packed"])
        return verdicts.objection(formula.tex, cases, self.mark_values(formula.tex))

    @cached_property
    def objections(self) -> dict[Formula, str]:
        """For each formula with a check, why it fails, or ""."""
        known: dict[str, str] = {}
        kept, found = {}, {}
        with suppress(OSError, ValueError):
            known = json.loads(self.file.read_bytes()) if self.file else {}
        # lemlib's functions are pickled by name, so the cache key must include the files that the page read.
        shared = digest(_evaluator_code(), self.result.key, self.result.inputs)
        for formula in (formula for formula in self.formulas if formula.check is not None):
            if "error" in (cases := self.cases(formula)):
                found[formula] = f"cannot make the cases: {cases['error']}"
                continue
            key = digest(shared, formula.tex, cases, self.mark_values(formula.tex))
            found[formula] = kept[key] = known[key] if key in known else self._evaluated(formula)
        if self.file and kept and kept != known:
            write_atomically(self.file, json.dumps(kept).encode())
        return found

    def faults(self) -> Iterator[Fault]:
        page = self.page
        # If a cell failed, that explains the missing cases, and it is reported already.
        if page.formulas is None or self.result.errors:
            return
        for formula in self.formulas:
            message = self.objections.get(formula, "")
            if page.formulas.are_required and formula.check is None and not formula.reason:
                message = f"nothing checks this formula: {_LAB_REMEDY if formula.lab else _PAGE_REMEDY}"
            if message:
                where = f"in {formula.lab}, `{formula.tex[:40]}`: " if formula.lab else ""
                yield Fault(page.path, page.line_at(formula.offset), where + message)
