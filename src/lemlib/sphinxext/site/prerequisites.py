"""The `{prerequisite-map}` directive. A chapter needs the chapters linked in its "Where this fits" box."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import PurePosixPath

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from lemlib.sphinxext import state
from lemlib.sphinxext.contract import marks
from lemlib.sphinxext.contract.pages import Page
from lemlib.sphinxext.references import chapter_of

_BOX = re.compile(r"^:class: where$(.*?)^(?::::|```)", re.DOTALL | re.MULTILINE)
CHAPTER_LINK = re.compile(r"\{chapter\}`(?:[^`<]*<)?(\d+)>?`")
_FOLDED_CELL = re.compile(r"^```\{code-cell\}.*\n(?:---\n)?:?tags: \[hide-(?s:.*?)^```", re.MULTILINE)
_TITLE = re.compile(r"^# (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    number: int
    docname: str
    title: str
    needs: list[int]
    teaching_words: int
    """The words before the self-test, less the cells that are folded away, to the nearest hundred."""


def read_chapters(env: BuildEnvironment) -> list[Chapter]:
    """Every chapter, in order."""
    chapters = []
    for docname in filter(chapter_of, sorted(env.found_docs)):
        number, path = chapter_of(docname), state.path_of(env, docname)
        text = state.reports[env].pages[path].page.text
        box, title = _BOX.search(text), _TITLE.search(text)
        linked = {int(each) for each in CHAPTER_LINK.findall(box[1] if box else "")}
        teaching = _FOLDED_CELL.sub("", text.partition("\n## Test yourself")[0])
        shown = marks.without_marks(title[1]) if title else docname
        needs = sorted(each for each in linked if each < number)
        chapters.append(Chapter(number, docname, shown, needs, round(len(teaching.split()), -2)))
    return chapters


def _implied(chapters: list[Chapter]) -> dict[int, set[int]]:
    """For each chapter, its indirect prerequisites. Leaving their arcs out keeps the map readable."""
    implied: dict[int, set[int]] = {}
    every_need: dict[int, set[int]] = {}
    for chapter in chapters:
        implied[chapter.number] = {each for need in chapter.needs for each in every_need.get(need, ())}
        every_need[chapter.number] = implied[chapter.number] | set(chapter.needs)
    return implied


def _arc(row: int, earlier_row: int, rows: int) -> str:
    """A curve through the left margin, on a grid of one unit a row and 100 across."""
    reach = 100 - 170 * ((row - earlier_row) / rows) ** 0.6
    reach = max(reach, -30)  # The curve goes three quarters of the way to this.
    return f"M100 {earlier_row + 0.5}C{reach:.0f} {earlier_row + 0.5} {reach:.0f} {row + 0.5} 100 {row + 0.5}"


class PrerequisiteMap(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        chapters = read_chapters(self.env)
        drawn = addnodes.only("", nodes.raw("", self.drawing(chapters), format="html"), expr="html")
        listed = addnodes.only(expr="not html")
        lines = [
            f"- {{chapter}}`{each.number}`, {each.title}: needs {', '.join(map(str, each.needs)) or 'none'}."
            for each in chapters
        ]
        self.state.nested_parse(StringList(lines), self.content_offset, listed)
        return [drawn, listed]

    def drawing(self, chapters: list[Chapter]) -> str:
        rows = {chapter.number: row for row, chapter in enumerate(chapters)}
        implied = _implied(chapters)
        arcs = "".join(
            f'<path data-from="{need}" data-to="{chapter.number}" d="{_arc(row, rows[need], len(rows))}"'
            f"{' data-implied' if need in implied[chapter.number] else ''}/>"
            for row, chapter in enumerate(chapters)
            for need in chapter.needs
            if need in rows
        )
        items = "".join(
            f'<li data-chapter="{each.number}"><a href="{PurePosixPath(each.docname).name}.html">'
            f"<b>{each.number}</b> {escape(each.title)}</a>"
            f"<span>{'needs ' if each.needs else ''}{', '.join(map(str, each.needs))}</span></li>"
            for each in chapters
        )
        return (
            f'<div class="map"><svg viewBox="0 0 100 {len(rows)}" preserveAspectRatio="none" '
            f'aria-hidden="true">{arcs}</svg><ol>{items}</ol></div>'
        )


def _chapters_shown(app: Sphinx, page: Page) -> list[Chapter]:
    is_listing = page.arguments("route") or page.arguments("prerequisite-map")
    return read_chapters(app.env) if is_listing else []


def setup(app: Sphinx) -> None:
    app.connect(state.BORROWED, _chapters_shown)
    app.add_directive("prerequisite-map", PrerequisiteMap)
