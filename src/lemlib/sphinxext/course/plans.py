"""The weeks of a course, from `course/plans.yml`, and the `{course-plan}` table that shows them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.roles import XRefRole
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from lemlib.sphinxext.references import chapter_of

PLANS = "course/plans.yml"


@dataclass(frozen=True)
class Week:
    number: int
    topic: str
    chapters: list[int]
    assignments: list[int]


def _chapters(wanted: list[int | str], known: list[int]) -> list[int]:
    """The book's chapters in each number or range, such as `9-11`."""
    if not isinstance(wanted, list):
        raise TypeError(wanted)
    chosen = []
    for each in wanted:
        first, _, last = str(each).partition("-")
        if not (found := [number for number in known if int(first) <= number <= int(last or first)]):
            raise ValueError(f"the book has no chapter {each}")
        chosen += found
    return chosen


def _week(number: int, given: dict[str, Any], known: list[int]) -> Week:
    chapters, assignments = _chapters(given["chapters"], known), given.get("assignments", [])
    if not isinstance(assignments, list):
        raise ValueError(f"the `assignments` of week {number} must be a list")
    return Week(number, str(given["topic"]), chapters, assignments)


def load(root: Path, name: str | None, pages: Iterable[str]) -> list[Week]:
    """Read the plan of this name, or else the first plan. A mistake in it raises a ValueError."""
    known = sorted(filter(None, map(chapter_of, pages)))
    try:
        plans = yaml.safe_load((root / PLANS).read_text("utf-8-sig"))
        if not (isinstance(plans, dict) and plans and all(plans.values())):
            raise ValueError("it needs named plans, each of at least one week")
        if name is not None and name not in plans:
            raise ValueError(f"there is no plan {name}, only {', '.join(map(str, plans))}")
        return [_week(number, week, known) for number, week in enumerate(plans[name or next(iter(plans))], 1)]
    except (KeyError, TypeError) as error:
        raise ValueError(f"{PLANS}: each week needs a `topic` and a list of `chapters`") from error
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise ValueError(f"{PLANS}: {error}") from error


class CoursePlan(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(f"{self.env.srcdir}/{PLANS}")
        try:
            weeks = load(Path(self.env.srcdir), self.arguments[0], self.env.found_docs)
        except ValueError as error:
            raise self.error(str(error)) from error
        rows = ["| Week | Topic | Chapters | Problems | Assignment |", "|--:|---|---|---|---|"]
        for week in weeks:
            chapters = ", ".join(f"{{chapter}}`{number} <{number}>`" for number in week.chapters)
            problems = ", ".join(f"{{problems}}`{number}`" for number in week.chapters)
            assignments = ", ".join(map(str, week.assignments))
            rows += [f"| {week.number} | {week.topic} | {chapters} | {problems} | {assignments} |"]
        holder = nodes.container()
        self.state.nested_parse(StringList(rows), self.content_offset, holder)
        return holder.children


def _link_problems(
    app: Sphinx, env: BuildEnvironment, link: addnodes.pending_xref, _: nodes.Element
) -> nodes.Element | None:
    """{problems}`9` reads "9.1–9.3", and leads to the first of Chapter 9's problems."""
    if link["reftype"] != "problems":
        return None
    prefix = f"Problem {link['reftarget']}."
    found = {
        int(name.removeprefix(prefix)): (page, anchor)
        for page, anchor, name in env.domaindata["std"]["labels"].values()
        if re.fullmatch(rf"{re.escape(prefix)}\d+", str(name))
    }
    if not found:
        return nodes.inline("", f"none in Chapter {link['reftarget']}")
    span = "–".join(f"{link['reftarget']}.{count}" for count in sorted({min(found), max(found)}))
    return make_refnode(app.builder, link["refdoc"], *found[min(found)], nodes.Text(span))


def setup(app: Sphinx) -> None:
    app.add_role("problems", XRefRole())
    app.connect("missing-reference", _link_problems)
    app.add_directive("course-plan", CoursePlan)
