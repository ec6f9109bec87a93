"""Convert part of a page to plain LaTeX.

Sphinx's own LaTeX would not do: it needs Sphinx's style files to compile, and is hard for a lecturer to edit.
"""

import re
from collections.abc import Iterable

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

from lemlib.sphinxext.course import names
from lemlib.sphinxext.provenance.bibliography import surnames
from lemlib.sphinxext.provenance.tag_scope import is_tag

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "\N{NO-BREAK SPACE}": "~"}
)
_COMMANDS = {"strong": "alert", "emphasis": "emph", "literal": "texttt"}
_LISTS = {"bullet_list": "itemize", "enumerated_list": "enumerate"}


class Unwritable(Exception):
    """A page holds something that a slide cannot show."""


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def environment(name: str, body: str, *arguments: str) -> str:
    braced = "".join(f"{{{argument}}}" for argument in arguments)
    return f"\\begin{{{name}}}{braced}\n{body.strip()}\n\\end{{{name}}}\n"


class Markup:
    def __init__(self, book: BuildEnvironment) -> None:
        self.book, self.names = book, names.in_book(book)

    def of(self, parts: Iterable[nodes.Node]) -> str:
        # Remove the empty line before a displayed formula, where TeX would leave a gap.
        return "".join(map(self._of_one, parts)).replace("\n\n\\[\n", "\n\\[\n")

    def _of_one(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return escape(node.astext())
            case nodes.math():
                return f"${node.astext()}$"
            case nodes.math_block():
                return self._display(node)
            case nodes.Invisible():
                return ""
            case addnodes.pending_xref():
                return self._reference(node)
            case nodes.paragraph():
                return f"{self.of(node.children)}\n\n"
            case nodes.list_item():
                return f"\\item{{}} {self.of(node.children).strip()}\n"
            case nodes.table():
                return self._table(node)
            case nodes.Element(tagname=name) if name in _LISTS:
                return environment(_LISTS[name], self.of(node.children))
            case nodes.Element(tagname=name) if name in _COMMANDS or is_tag(node):
                return f"\\{_COMMANDS.get(name, 'provenance')}{{{self.of(node.children)}}}"
            case nodes.inline() | nodes.reference() | nodes.section() | nodes.container():
                return self.of(node.children)
        raise Unwritable(f"a slide cannot show a {type(node).__name__}: {node.astext()[:60]}")

    def _display(self, formula: nodes.math_block) -> str:
        code = re.sub(r"\n\s*\n", "\n", formula.astext().strip())
        if formula.get("nowrap") or "amsmath" in formula["classes"]:
            return f"{code}\n\n"
        if r"\\" in code and not code.startswith(r"\begin"):
            code = environment("aligned", code).strip()
        return f"\\[\n{code}\n\\]\n\n"

    def _table(self, table: nodes.table) -> str:
        rows = [[self.of(cell.children).strip() for cell in row] for row in table.findall(nodes.row)]
        return environment("tabular", " \\\\\n".join(map(" & ".join, rows)), "l" * len(rows[0])) + "\n"

    def _reference(self, link: addnodes.pending_xref) -> str:
        if link.get("refdomain") == "cite":
            return self._citation(link)
        name = self.names.get(f"{link.get('refdomain')}:{link['reftype']} {link['reftarget']}")
        return escape(name) if name and not link.get("refexplicit") else self.of(link[0].children)

    def _citation(self, link: addnodes.pending_xref) -> str:
        entries = self.book.domaindata["cite"]["bibdata"].data.entries
        works = [entries[key.strip()] for key in link["reftarget"].split(",")]
        cited = [(escape(surnames(work.persons["author"], most=2)), work.fields["year"]) for work in works]
        if link["reftype"] == "t":
            return "; ".join(f"{who} ({year})" for who, year in cited)
        return "(" + "; ".join(f"{who}, {year}" for who, year in cited) + ")"
