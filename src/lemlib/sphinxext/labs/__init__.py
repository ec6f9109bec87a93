"""The `lab` and `lab-gallery` directives."""

from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode
from sphinx.util.osutil import relative_uri

from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.labs import charts, printed, web
from lemlib.sphinxext.labs.charts import Data
from lemlib.sphinxext.state import WAITING, lab_export

# Keys in a page's metadata, which Sphinx itself keeps up to date in incremental and parallel builds.
_CARDS, _HAS_GALLERY = "lab_cards", "has_lab_gallery"


class LabNode(nodes.General, nodes.Element):
    """A lab before a builder is known: its export, and one child for each of its parsed texts."""


class GalleryNode(nodes.General, nodes.Element):
    """The place of the gallery, which is filled once every chapter has been read."""


def lab_cards(env: BuildEnvironment) -> list[Data]:
    """A summary of every lab of the book, in the order of its chapters' file names."""
    cards = []
    for page in sorted(env.titles):
        number = ".".join(map(str, env.toc_secnumbers.get(page, {}).get("", ())))
        title = env.titles[page].astext()
        chapter = f"Chapter {number} · {title}" if number else title
        cards += [card | {"page": page, "chapter": chapter} for card in env.metadata[page].get(_CARDS, ())]
    return cards


def _texts(notes: Data) -> dict[str, str]:
    formulas = "".join(f"$$\n{equation}\n$$\n\n" for equation in notes["equations"])
    symbols = "".join(f"- ${symbol}$: {meaning}\n" for symbol, meaning in notes["symbols"].items())
    return {key: notes[key] for key in ("setup", "language_models", "applies", "check", "answer")} | {
        "prediction": notes["prediction"]["question"],
        "explanation": notes["prediction"]["explanation"],
        "equations": formulas + symbols,
    }


class LabDirective(SphinxDirective):
    """Show the lab that the named module defines."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        module = self.arguments[0]
        data = lab_export(self.env, module)
        if data is None:
            return []
        anchor = nodes.make_id(f"lab-{module.rpartition('.')[2]}")
        cards = self.env.metadata[self.env.docname].setdefault(_CARDS, [])
        if any(card["anchor"] == anchor for card in cards):
            raise self.error(f"{module} is on this page already")
        card = {key: data[key] for key in ("title", "question", "charts")}
        cards.append(card | {"anchor": anchor, "alt": data["default"]["panels"][0]["frame"]["alt"]})
        lab = LabNode(anchor=anchor, data=data, classes=["lab"])
        self.set_source_info(lab)
        for part, text in _texts(data["notes"]).items():
            parsed = nodes.container(part=part, classes=["lab-text"])
            self.state.nested_parse(StringList(text.splitlines()), self.content_offset, parsed)
            lab += parsed
        return [lab]


class GalleryDirective(SphinxDirective):
    """Show a card for every lab that a chapter holds."""

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname][_HAS_GALLERY] = True
        return [GalleryNode()]


class ShowLabs(SphinxPostTransform):
    """Turn labs and galleries into what the builder can write."""

    default_priority = 5

    def run(self, **_: Any) -> None:
        for lab in list(self.document.findall(LabNode)):
            parts = {part["part"]: part for part in lab.children if isinstance(part, nodes.Element)}
            pictures = [self._picture(chart) for chart in lab["data"]["charts"]]
            layout = web if self.app.builder.format == "html" else printed
            lab.parent.replace(lab, layout.lab(lab["anchor"], lab["data"], parts, pictures))
        for gallery in list(self.document.findall(GalleryNode)):
            gallery.parent.replace(gallery, self._gallery())

    def _picture(self, chart: Data) -> str:
        """Draw a chart, and give the address at which the current page finds it."""
        if self.app.builder.format != "html":
            return charts.picture(self.app, chart, "pdf")
        here = self.app.builder.get_target_uri(self.env.docname)
        return relative_uri(here, charts.picture(self.app, chart, "svg"))

    def _gallery(self) -> nodes.Node:
        builder, here, cards = self.app.builder, self.env.docname, lab_cards(self.env)
        if builder.format == "html":
            return web.gallery(
                {key: card[key] for key in ("alt", "title", "question", "chapter")}
                | {
                    "link": f"{builder.get_relative_uri(here, card['page'])}#{card['anchor']}",
                    "picture": self._picture(card["charts"][0]),
                }
                for card in cards
            )
        entries = [
            nodes.paragraph(
                "",
                "",
                make_refnode(builder, "", card["page"], card["anchor"], nodes.strong("", card["title"])),
                nodes.Text(f" ({card['chapter']}). {card['question']}"),
            )
            for card in cards
        ]
        return printed.bullets(entries) if entries else nodes.comment()


def _stale_galleries(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A gallery is written again when a card changes, though its own source has not."""
    cards = lab_cards(env)
    changed = vars(env).get("lab_cards_shown") != cards
    vars(env)["lab_cards_shown"] = cards
    return [page for page, metadata in env.metadata.items() if changed and _HAS_GALLERY in metadata]


def _draw_ahead(app: Sphinx, checked: CheckedPage) -> None:
    """Draw a page's charts while the build is still waiting for other pages' cells."""
    if app.builder.format == "html":
        for data in checked.result.labs.values():
            charts.library(app)
            for chart in data["charts"]:
                charts.picture(app, chart, "svg")


def _add_assets(app: Sphinx, page: str, *_: object) -> None:
    metadata = app.env.metadata.get(page, {})
    if _CARDS in metadata or _HAS_GALLERY in metadata:
        app.add_css_file("lab.css")
    if _CARDS in metadata:
        app.add_js_file("lab.js", loading_method="defer")  # First, so that it need not wait for the charts.
        app.add_js_file(charts.library(app), loading_method="defer")


def setup(app: Sphinx) -> None:
    """Register the two directives."""
    app.add_directive("lab", LabDirective)
    app.add_directive("lab-gallery", GalleryDirective)
    app.add_post_transform(ShowLabs)
    # After chapters have been numbered.
    app.connect("env-get-updated", _stale_galleries, priority=900)
    app.connect(WAITING, _draw_ahead)
    app.connect("html-page-context", _add_assets)
