"""Compare each mark of a page with the ledger, or with the value that the kernel computed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from lemlib.sphinxext.contract import claims, figure_text, numerals
from lemlib.sphinxext.contract.cell_names import CellNames, as_python
from lemlib.sphinxext.contract.marks import TAGS, Mark
from lemlib.sphinxext.contract.numerals import Rounding
from lemlib.sphinxext.contract.pages import Page
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.faults import Fault
from lemlib.sphinxext.fingerprints import digest
from lemlib.sphinxext.formulas.checked import CheckedFormulas
from lemlib.sphinxext.provenance.ledger import CITATION, FactLedger

Value = bool | int | float | str | Fraction
COMPUTED = ("num", "string", "claim")

_ADVICE = {
    Rounding.UP: "as an upper bound, round it up, with >= or \\numup",
    Rounding.DOWN: "as a lower bound, round it down, with <= or \\numdown",
}
_CITED_IN_A_CELL = re.compile(r"(?P<code>.*?)#\s*quoted:\s*(?P<id>\S*)")


def _passes_with_about(mark: Mark, value: float | Fraction) -> bool:
    try:
        return numerals.read(f"about {mark.text}").matches(value, mark.rounding)
    except ValueError:
        return False


@dataclass
class CheckedPage:
    """A scanned page, together with the results of its cells and the ledger."""

    page: Page
    result: Result
    ledger: FactLedger
    verdicts_file: Path | None = None
    """Where the verdicts on its formulas are cached."""

    @cached_property
    def formulas(self) -> CheckedFormulas:
        return CheckedFormulas(self.page, self.result, self.value_of, self.verdicts_file)

    @cached_property
    def content_digest(self) -> str:
        """A hash of the page's text and of the results that it shows."""
        page, result = self.page, self.result
        shown = result.outputs, result.values, result.labs, result.cases, self.formulas.objections
        return digest(page.text, page.cells, shown)

    def value_of(self, mark: Mark) -> Value | None:
        """The value that the kernel computed for a mark's expression, or None."""
        try:
            found = self.result.values[self.ledger.with_citations(mark.target)]
        except KeyError:
            return None
        return Fraction(*found["ratio"]) if "ratio" in found else found.get("value")

    @cached_property
    def _names(self) -> CellNames:
        return CellNames([(cell.line, cell.code) for cell in self.page.cells if cell.runs])

    def can_fail(self, mark: Mark) -> bool:
        """Whether a mark's expression is a real check, and not a constant or a tautology."""
        return not any(self._names.faults(mark.target))

    def faults(self) -> list[Fault]:
        """Every fault of the page. They are looked for only once."""
        return self._faults

    @cached_property
    def _faults(self) -> list[Fault]:
        return list(self._find_faults())

    def _find_faults(self) -> Iterator[Fault]:
        page = self.page
        yield from page.faults
        yield from self._cell_faults()
        yield from self.formulas.faults()
        for mark in page.marks:
            for message in self._mark_faults(mark):
                yield Fault(page.path, page.line_at(mark.offset), message)
        for block in page.directives:
            if block.name == "erratum" and block.argument not in self.ledger.errata:
                yield Fault(
                    page.path, page.line_at(block.start), f"the ledger has no erratum `{block.argument}`"
                )

    def _cell_faults(self) -> Iterator[Fault]:
        page = self.page
        for index, row, message in self.result.errors:
            if index is None:
                labs = (lab for lab in page.directives if lab.name == "lab" and lab.argument in message)
                line = next((page.line_at(lab.start) for lab in labs), 1)
            else:
                line = page.code_line(page.cells[index], row) if row else page.cells[index].line
            yield Fault(page.path, line, message)
        for cell, outputs in zip(page.cells, self.result.outputs, strict=False):
            for output in outputs:
                if output.get("name") == "stderr" and "remove-stderr" not in cell.tags:
                    yield Fault(page.path, cell.line, f"this cell warns: {output['text'].strip()[:300]}")
        shown = figure_text.shown_texts(self.result.drawn, self.result.outputs)
        for cell in page.cells:
            for row, quantity in figure_text.typed_results(as_python(cell.code)[1], shown, page.exempt_names):
                message = f"nothing checks the {quantity} that this text shows: format a value into it"
                yield Fault(page.path, page.code_line(cell, row), message)
            for row, code in enumerate(cell.code.split("\n"), start=1):
                if (cited := _CITED_IN_A_CELL.match(code)) and (miscited := self._cell_citation(cited)):
                    yield Fault(page.path, page.code_line(cell, row), miscited)

    def _cell_citation(self, cited: re.Match[str]) -> str | None:
        fact = self.ledger.facts.get(cited["id"])
        if fact is None or not fact.value:
            return f"the ledger has no value for `{cited['id']}`"
        literal = re.split(r"[=:]", cited["code"])[-1].strip(" ,")
        try:
            agrees = ast.literal_eval(literal) == fact.number
        except (SyntaxError, ValueError):
            return "a `# quoted:` comment must follow `name = number`"
        return None if agrees else f"says {literal}, the ledger has {fact.value} for {fact.id}"

    def _mark_faults(self, mark: Mark) -> Iterator[str]:
        if mark.role in ("num", "quoted"):
            try:
                numerals.read(mark.text)
            except ValueError as error:
                yield f"cannot read {mark.text} as a number: {error}"
                return
        if mark.role == "fault":
            yield mark.text
        elif mark.role == "bare":
            shown = f'"{mark.text}"' if mark.text[0].isalpha() else f"the numeral {mark.text}"
            yield f"nothing checks {shown}: {mark.remedy}"
        elif mark.role in TAGS:
            yield from self._tag(mark)
        elif mark.role == "quoted":
            yield from self._quotation(mark)
        elif mark.role in COMPUTED:
            yield from list(self._names.faults(mark.target)) or self._computation(mark)

    def _tag(self, mark: Mark) -> Iterator[str]:
        if mark.role == "my":
            if mark.text != "explanation":
                yield "the tag is spelled {my}`explanation`"
            return
        for name in re.split(r"[,\s]+", mark.text):
            if (fact := self.ledger.facts.get(name)) is None:
                yield f"the ledger has no entry `{name}`"
            elif (source := self.ledger.sources.get(fact.source)) and source.tag != mark.role:
                yield f"`{name}` comes from {source.short}, so its tag is {{{source.tag}}}"

    def _quotation(self, mark: Mark) -> Iterator[str]:
        fact = self.ledger.facts.get(mark.target)
        if fact is None or not fact.value:
            yield f"the ledger has no {'value for' if fact else 'entry'} `{mark.target}`"
            return
        printed = numerals.read(fact.value)
        typed = numerals.read(mark.text)
        is_same = (typed.value, typed.span) == (printed.value, printed.span)
        is_looser = typed.span and not printed.span  # As in "about half" for a printed 0.48.
        if not (typed.matches(printed.value) if is_looser else is_same):
            yield f"says {mark.text}, the ledger has {fact.value} for {fact.id}"

    def _computation(self, mark: Mark) -> Iterator[str]:
        try:
            found = self.result.values.get(self.ledger.with_citations(mark.target), {})
        except KeyError as missing:
            yield f"the ledger has no value for `{missing.args[0]}`"
            return
        if re.fullmatch(CITATION, mark.target):
            yield "this number is quoted, not computed: use {quoted}"
        value = self.value_of(mark)
        if value is None:
            # If a cell failed, that explains the missing names, and it is reported already.
            if not self.result.errors:
                yield f"cannot compute `{mark.target}`: {found.get('error')}"
        elif mark.role == "num":
            yield from self._number(mark, value)
        elif mark.role == "claim" and not isinstance(value, bool):
            yield f"a claim needs True or False, but `{mark.target}` gives {value!r}"
        elif value != (True if mark.role == "claim" else mark.text):
            yield f'says "{mark.text}", computed {value!r} from {mark.target}'
        elif unused := claims.unused(mark.numbers, mark.text, self.ledger.with_citations(mark.target)):
            yield f'says "{unused[0]}", but its test `{mark.target}` does not use that number'

    def _number(self, mark: Mark, value: Value) -> Iterator[str]:
        if isinstance(value, bool | str):
            yield f"a number is needed, but `{mark.target}` gives {value!r}"
            return
        typed = numerals.read(mark.text)
        if not typed.matches(value, mark.rounding):
            retyped = typed.retyped(value, mark.rounding)
            full = f" (in full, {value})" if retyped and retyped != str(value) else ""
            message = f"says {mark.text}, computed {retyped or value} from {mark.target}{full}"
            if _passes_with_about(mark, value):
                message += "; `about` inside the mark allows 10 % either way"
            yield message
        elif mark.safe_rounding and not typed.matches(value, mark.safe_rounding):
            yield f"says {mark.text}, computed {value} from {mark.target}: {_ADVICE[mark.safe_rounding]}"
