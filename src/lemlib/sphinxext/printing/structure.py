"""Give the site's pages the order of a printed book: preface, parts, chapters and reference matter."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex.nodes import thebibliography
from sphinx.config import Config

from lemlib.sphinxext.printing.numbers import chapter_number
from lemlib.sphinxext.printing.tex import PrintTransform, command, enclose, tex
from lemlib.sphinxext.provenance import tag_scope


def _spare_last_page(chapter: nodes.section) -> None:
    """Let the page on which a chapter's last section starts run long, to avoid a nearly empty last page."""
    if sections := [part for part in chapter.children if isinstance(part, nodes.section)]:
        sections[-1].insert(0, tex(r"\lemlastsection"))


def _reference_matter(chapter: nodes.section) -> None:
    """Set the glossary, the sources and the API reference in a more compact style."""
    for glossary in list(chapter.findall(addnodes.glossary)):
        enclose(glossary, "lementries")
    if sources := [part for part in chapter.findall(nodes.section) if "ledger" in part["classes"]]:
        enclose(sources[0].parent, "lemsources", sources[0].parent.index(sources[0]))
    elif chapter.next_node(addnodes.desc):
        enclose(chapter, "lemreference", 1)
        for fields in list(chapter.findall(nodes.field_list)):
            if not fields.children:
                fields.parent.remove(fields)


class ArrangeAsBook(PrintTransform):
    default_priority = 185

    def run(self, **_: Any) -> None:
        self._preface()
        self._parts()
        for page in list(self.document.findall(addnodes.start_of_file)):
            chapter = page.next_node(nodes.section)
            if chapter and chapter_number(self.env, page["docname"]):
                _spare_last_page(chapter)
            elif chapter:
                _reference_matter(chapter)

    def _preface(self) -> None:
        """The front page's title is the book's, so its text gets a heading of its own."""
        front = next(self.document.findall(nodes.section))
        joined = {id(part) for page in front.findall(addnodes.start_of_file) for part in page.findall()}
        own = [part for part in front.findall(nodes.Element) if id(part) not in joined]
        listings = [part for part in own if "toctree-wrapper" in part["classes"]]
        buttons = [part for part in own if "actions" in part["classes"]]
        for part in (*listings, *buttons):
            part.parent.remove(part)
        preface = nodes.section("", nodes.title("", "About this book"), *front.children[1:])
        front[1:] = [preface, *listings]

    def _parts(self) -> None:
        """The table of contents' captions become parts, and only its numbered pages get numbers."""
        pages = {page["docname"]: page for page in self.document.findall(addnodes.start_of_file)}
        for toctree in self.env.get_doctree(self.document["docname"]).findall(addnodes.toctree):
            names = [name for name in toctree["includefiles"] if name in pages]
            for name in names:
                number = chapter_number(self.env, name)
                opening = rf"\lemnumbered{{{number}}}" if number else r"\lemunnumbered"
                if tag_scope.page_tag(pages[name]):
                    opening += r"\lemtagged"
                pages[name].insert(0, tex(opening))
            if names and toctree.get("caption"):
                chapters = [
                    command(
                        rf"\lempartline{{{chapter_number(self.env, name)}}}{{\detokenize{{{name}::doc}}}}",
                        *self.env.titles[name].deepcopy().children,
                    )
                    for name in names
                ]
                heading = command(r"\lempart", nodes.Text(toctree["caption"]))
                pages[names[0]].insert(0, nodes.paragraph("", "", heading, *chapters))


class KeepBibliographyInPlace(PrintTransform):
    """Move the citations back to the bibliography page. Sphinx puts them at the very end of the book."""

    default_priority = 760

    def run(self, **_: Any) -> None:
        citations = self.document.next_node(thebibliography)
        for page in list(self.document.findall(addnodes.start_of_file)):
            if citations and page["docname"].endswith("bibliography"):
                self.document.remove(citations)
                next(page.findall(nodes.section)).extend([tex(r"\lemheadlessbibliography"), citations])


def name_repository(app: Sphinx, config: Config) -> None:
    """Define the repository's web address as a TeX macro, for `lemlib.sty` to print."""
    if config.lemlib_repository:
        config.latex_elements["preamble"] += rf"\urldef\lemaddress\url{{{config.lemlib_repository}}}"
