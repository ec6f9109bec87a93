"""Embed in each page the data on where its numbers and tags come from, which popovers.js shows."""

import json
import re
from fractions import Fraction
from typing import Any, cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.python import PythonDomain

from lemlib.sphinxext import state
from lemlib.sphinxext.contract import marks
from lemlib.sphinxext.contract.checked import COMPUTED, CheckedPage
from lemlib.sphinxext.contract.lemlib_names import Definition
from lemlib.sphinxext.contract.marks import Mark
from lemlib.sphinxext.contract.numerals import Rounding
from lemlib.sphinxext.formulas.comments import Formula, normalized_tex
from lemlib.sphinxext.provenance.ledger import CITATION
from lemlib.sphinxext.provenance.tags import erratum_label, fact_label
from lemlib.sphinxext.site import cells, origins

Note = dict[str, Any]

_ROUNDED = {Rounding.UP: "Computed, and rounded up", Rounding.DOWN: "Computed, and rounded down"}
_REMOVING_TAGS = {"remove-cell", "remove-input"}
_TICK = '<div class="formula-tick"><span class="{}" role="img" aria-label="Checked formula"></span></div>'
_INSIDE_TEXT = re.compile(r"\\(?:text\w*|mbox)\{(?:[^{}$]|\{[^{}]*\}|\$[^$]*\$)*$")
_NOTED = re.compile(r"[{$]\\class\{noted note-\d+\}\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}[}$]")


def without_notes(tex: str) -> str:
    """Remove the popovers' markup from a formula's TeX, leaving the plain numbers."""
    return _NOTED.sub(lambda noted: f"${noted[1]}$" if noted[0].startswith("$") else noted[1], tex)


def _in_full(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator != 1:
        return f"{value} ≈ {float(value)!r}" if value.denominator < 10**12 else repr(float(value))
    return str(value)


class _Notes:
    """The notes (popovers' contents) of one page. An element refers to note N by the class `note-N`."""

    def __init__(self, app: Sphinx, docname: str) -> None:
        self.app, self.docname = app, docname
        self.report = state.reports[app.env]
        self.page = self.report.pages[state.path_of(app.env, docname)]
        self.numbers: dict[str, int] = {}

    def classes(self, note: Note) -> list[str]:
        number = self.numbers.setdefault(json.dumps(note, ensure_ascii=False), len(self.numbers))
        return ["noted", f"note-{number}"]

    def script(self) -> nodes.raw:
        notes = ",".join(self.numbers).replace("<", r"\u003c")
        return nodes.raw(
            "", f'<script type="application/json" class="popover-notes">[{notes}]</script>', format="html"
        )

    def address(self, label: str) -> str:
        page, anchor = self.app.env.domaindata["std"]["anonlabels"].get(label, ("", ""))
        return f"{self.app.builder.get_relative_uri(self.docname, page)}#{anchor}" if page else ""

    def facts(self, names: list[str]) -> list[Note]:
        ledger = self.report.ledger
        return [
            {
                "says": marks.tidy(fact.says),
                "value": fact.value,
                "place": f"{ledger.sources[fact.source].short}, {fact.place}",
                "url": ledger.sources[fact.source].url,
                "seen": fact.seen,
                "href": self.address(fact_label(fact.id)),
            }
            for name in dict.fromkeys(names)
            if (fact := ledger.facts.get(name)) and fact.source in ledger.sources
        ]

    def code(self, owner: CheckedPage, index: int) -> Note:
        """A link to a cell, or its code itself if the page does not show it."""
        cell = owner.page.cells[index]
        if owner is not self.page:
            errata = self.report.ledger.errata.values()
            name = next((each.id for each in errata if each.cell == cell.code.strip()), "")
            return {"href": self.address(erratum_label(name))}
        return (
            {"href": f"#{cells.anchor(index)}"}
            if _REMOVING_TAGS.isdisjoint(cell.tags)
            else {"cell": cell.code}
        )

    def definition(self, found: Definition) -> Note:
        """The note for a lemlib name. It links the name's entry in the reference, or else its module's."""
        known = cast(PythonDomain, self.app.env.get_domain("py")).objects
        holders = (found.names[-1].rsplit(".", depth)[0] for depth in (1, 2))
        entry = next((known[name] for name in (*found.names, *holders) if name in known), None)
        page = entry and self.app.builder.get_relative_uri(self.docname, entry.docname)
        return {
            "name": found.names[-1 if found.assignment else 0],
            "assignment": found.assignment,
            "href": f"{page}#{entry.node_id}" if entry else "",
        }

    def answer_cells(self, node: nodes.Element) -> set[int]:
        """The cells that hold the answer, if `node` is in an exercise: those of the exercise's section."""
        exercise = node
        while "exercise" not in exercise["classes"]:
            if (exercise := exercise.parent) is None:
                return set()
        return {index for index, _ in cells.shown(exercise.parent, self.page.page)}

    def of_mark(self, mark: Mark, node: nodes.Element) -> Note | None:
        """The note for a marked number or claim, or None if its role has no popover."""
        if mark.role == "quoted":
            return {"title": "Quoted", "facts": self.facts([mark.target])}
        if mark.role not in COMPUTED:
            return None
        solutions = self.answer_cells(node)
        while node.parent is not None and "ledger_file" not in node:
            node = node.parent
        owner = self.report.pages.get(node.get("ledger_file", ""), self.page)
        codes = [cell.code for cell in owner.page.cells]
        defining_cells = origins.in_cells(mark.target, codes)
        if solutions & defining_cells.keys():
            return {"title": "Given", "remark": "The build checks this against the code of the answer."}
        # If a cell sets one of the names, link that cell and leave out the lemlib functions that are called.
        definitions = (
            each for each in origins.in_lemlib(mark.target, codes) if each.assignment or not defining_cells
        )
        return {
            "title": "Checked" if mark.role == "claim" else _ROUNDED.get(mark.rounding, "Computed"),
            "expression": mark.target,
            "value": _in_full(owner.value_of(mark)),
            "code": [{"names": names} | self.code(owner, at) for at, names in defining_cells.items()],
            "library": [self.definition(each) for each in definitions],
            "facts": self.facts([citation["id"] for citation in CITATION.finditer(mark.target)]),
        }

    def in_math(self, formula: nodes.Element) -> str:
        """The formula's TeX, with each marked number wrapped in the classes of its note."""

        def shown(macro: re.Match[str]) -> str:
            note = self.of_mark(marks.from_macro(macro), formula)
            if note is None:
                return macro["text"]
            command = rf"\class{{{' '.join(self.classes(note))}}}"
            if _INSIDE_TEXT.search(macro.string[: macro.start()]):
                return rf"${command}{{\text{{{macro['text']}}}}}$"
            return f"{{{command}{{{macro['text']}}}}}"

        return marks.MACRO.sub(shown, formula["marked"])

    def of_formula(self, formula: Formula) -> Note:
        made = self.page.formulas.cases(formula)
        count = f"{made['cases']:,} case{'s' * (made['cases'] != 1)}"
        if made["outcomes"] > made["cases"]:
            count += f", with all {made['outcomes']:,} of their outcomes"
        remark = f"The build evaluates this formula, as it is printed, on {count}."
        uses_a_set = formula.check and "=" not in formula.check.split(",")[0]
        as_typed = [f"{formula.check}\n\nIn full:"] if uses_a_set else []
        codes = ["from lemlib import bounds, information", *(cell.code for cell in self.page.page.cells)]
        used = origins.in_lemlib("\n".join(made["lines"]), codes)
        return {
            "title": "Checked formula",
            "remark": f"{remark} That is a test, not a proof."
            if formula.check
            else "The build repeats this arithmetic.",
            "cases": "\n".join([*as_typed, *made["lines"]]),
            "library": [self.definition(each) for each in used if not each.assignment],
        }

    def mark_formulas(self, doctree: nodes.document) -> None:
        """Attach a note to each formula that passed its check. A displayed formula also gets a tick."""
        passed = (formula for formula, objection in self.page.formulas.objections.items() if not objection)
        known = {(normalized_tex(formula.tex), formula.is_inline): formula for formula in passed}
        for node in list(doctree.findall(lambda node: isinstance(node, nodes.math | nodes.math_block))):
            assert isinstance(node, nodes.Element)
            is_inline = isinstance(node, nodes.math)
            if formula := known.get((normalized_tex(node.get("marked", node.astext())), is_inline)):
                classes = self.classes(self.of_formula(formula))
                if is_inline:
                    node["classes"] += classes
                else:
                    tick = nodes.raw("", _TICK.format(" ".join(classes)), format="html")
                    node.parent.insert(node.parent.index(node) + 1, tick)


def _annotate(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    notes = _Notes(app, docname)
    notes.mark_formulas(doctree)
    for node in list(doctree.findall(nodes.Element)):
        if "marked" in node:
            node[:] = [nodes.Text(notes.in_math(node))]
        elif "facts" in node:
            node["classes"] += notes.classes(
                {"title": "The source says", "facts": notes.facts(node["facts"])}
            )
        elif "mark" in node and (note := notes.of_mark(node["mark"], node)):
            node["classes"] += notes.classes(note)
    if notes.numbers:
        doctree += notes.script()


def setup_html(app: Sphinx) -> None:
    app.connect("doctree-resolved", _annotate)
