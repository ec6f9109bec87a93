"""`{route} 2 9 11`: some chapters to read in order, with their reading time and what else they need."""

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from lemlib.sphinxext.references import chapter_of
from lemlib.sphinxext.site.prerequisites import read_chapters

WORDS_A_MINUTE = 100
"""A slow pace, for text with formulas and code."""
_SUMMARY = "what-to-remember"


def reading_time(words: int) -> str:
    """The time that it takes to read this many words, to the nearest half hour.

    >>> reading_time(2_000), reading_time(6_100), reading_time(14_900)
    ('half an hour', 'an hour', '2½ hours')
    """
    half_hours = round(words / WORDS_A_MINUTE / 30)
    if half_hours <= 2:
        return "an hour" if half_hours == 2 else "half an hour"
    return f"{half_hours // 2}{'½' if half_hours % 2 else ''} hours"


class Route(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        chapters = {str(chapter.number): chapter for chapter in read_chapters(self.env)}
        if unknown := [number for number in self.arguments[0].split() if number not in chapters]:
            raise self.error(f"there is no chapter {unknown[0]}: give numbers, with spaces between them")
        route = [chapters[number] for number in self.arguments[0].split()]
        skipped = sorted({need for each in route for need in each.needs} - {each.number for each in route})
        lines = [f"- {{chapter}}`{each.number}`, {each.title}" for each in route]
        lines += ["", f"**Reading time: about {reading_time(sum(each.teaching_words for each in route))}.**"]
        if skipped:
            links = ", ".join(f"{{ref}}`{number} <summary-{number}>`" for number in skipped)
            lines.append(f"For the rest of what it needs, read the summaries of these chapters: {links}.")
        holder = nodes.container()
        self.state.nested_parse(StringList(lines), self.content_offset, holder)
        return holder.children


def _label_summary(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    if (number := chapter_of(page)) and _SUMMARY in doctree.ids:
        app.env.domaindata["std"]["anonlabels"][f"summary-{number}"] = page, _SUMMARY


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _label_summary)
    app.add_directive("route", Route)
