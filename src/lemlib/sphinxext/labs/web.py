"""A lab and the gallery as HTML. The markup shows the default state, and lab.js makes it interactive."""

import json
from collections.abc import Iterable, Mapping
from html import escape

from docutils import nodes

from lemlib.sphinxext.labs.charts import Data

Parts = Mapping[str, nodes.Element]


def _raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def _fold(summary: str, *content: nodes.Node, name: str = "") -> list[nodes.Node]:
    return [
        _raw(f'<details class="lab-fold {name}"><summary>{summary}</summary>'),
        *content,
        _raw("</details>"),
    ]


def _pairs(name: str, pairs: Iterable[Data]) -> str:
    rows = (f"<div><dt>{escape(pair['label'])}</dt><dd>{escape(pair['text'])}</dd></div>" for pair in pairs)
    return f'<dl class="{name}">{"".join(rows)}</dl>'


def _control(anchor: str, control: Data) -> str:
    name, shown = f"{anchor}-{control['name']}", control["shown"]
    return (
        f'<div class="lab-control"><label for="{name}">{escape(control["label"])}</label>'
        f'<span class="lab-value" aria-hidden="true">{shown[control["default"]]}</span>'
        f'<input id="{name}" type="range" min="0" max="{len(shown) - 1}" value="{control["default"]}" '
        f'aria-valuetext="{shown[control["default"]]}" autocomplete="off" disabled>'
        '<span class="lab-ends" aria-hidden="true">'
        f"<span>{shown[0]}</span><span>{shown[-1]}</span></span></div>"
    )


def _prediction(anchor: str, prediction: Data, parts: Parts) -> list[nodes.Node]:
    choices = "".join(
        f'<label><input type="radio" name="{anchor}-guess" required'
        f"{' data-correct' if choice == prediction['correct'] else ''}>"
        f"<span>{escape(choice)}</span></label>"
        for choice in prediction["choices"]
    )
    return [
        _raw(
            '<form class="lab-predict" autocomplete="off"><p class="lab-kicker">Predict first</p>'
            f'<div id="{anchor}-prediction">'
        ),
        parts["prediction"],
        _raw(
            f'</div><div class="lab-choices" role="radiogroup" aria-labelledby="{anchor}-prediction">'
            f'{choices}</div><button class="lab-commit" hidden>Commit to this answer</button>'
        ),
        *_fold(
            "Show the answer",
            _raw(f'<p class="lab-outcome" tabindex="-1">{escape(prediction["correct"])}.</p>'),
            parts["explanation"],
            name="lab-reveal",
        ),
        _raw("</form>"),
    ]


def lab(anchor: str, data: Data, parts: Parts, pictures: Iterable[str]) -> list[nodes.Node]:
    """The lab's markup around its parsed texts. `pictures` are the addresses of its default panels."""
    state, takeaway = data["default"], data["notes"]["takeaway"]
    panels = "".join(
        f'<div class="lab-panel"><img src="{picture}" alt="{escape(panel["frame"]["alt"])}"></div>'
        for picture, panel in zip(pictures, state["panels"], strict=True)
    )
    controls = "".join(_control(anchor, control) for control in data["controls"])
    lookup = {key: data[key] for key in ("controls", "charts", "states", "pool")}
    script = json.dumps(lookup, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return [
        _raw(
            f'<div class="lab" id="{anchor}" role="group" aria-labelledby="{anchor}-title">'
            f'<p class="lab-kicker" id="{anchor}-title">Lab · {escape(data["title"])}</p>'
            f'<p class="lab-question">{escape(data["question"])}</p>'
        ),
        parts["setup"],
        *_prediction(anchor, data["notes"]["prediction"], parts),
        _raw(
            '<p class="lab-status" role="status">This is the default setting. The sliders need a script, '
            "which is turned off or has not loaded.</p>"
            f'<div class="lab-stage" id="{anchor}-figure"><div class="lab-figure">{panels}</div>'
            f'<div class="lab-controls">{controls}</div></div>'
            f"{_pairs('lab-readouts', state['readouts'])}"
            f'<p class="lab-sentence" aria-live="polite">{escape(state["sentence"])}</p>'
            '<p class="lab-actions" hidden><button type="button" class="lab-reset">Reset</button>'
            f'<a class="lab-link" href="#{anchor}-figure">Link to this setting</a>'
            '<span class="lab-copied" role="status"></span></p>'
            '<p class="lab-kicker">Why it matters for language models</p>'
        ),
        parts["language_models"],
        *_fold("The calculation at this setting", _raw(_pairs("lab-steps", state["steps"]))),
        *_fold("Equations and symbols", parts["equations"]),
        *_fold("Where it applies", parts["applies"]),
        _raw('<p class="lab-kicker lab-check">Check your understanding</p>'),
        parts["check"],
        *_fold("Show the answer", parts["answer"], name="lab-answer"),
        _raw(f'<p class="lab-takeaway"><strong>{escape(takeaway)}</strong></p>' if takeaway else ""),
        _raw(f'<script type="application/json">{script}</script></div>'),
    ]


def gallery(cards: Iterable[Mapping[str, str]]) -> nodes.raw:
    """A grid of links, each with a `link`, `picture`, `alt`, `title`, `question` and `chapter`."""
    card = (
        '<a class="lab-card" href="{link}"><img src="{picture}" alt="{alt}" loading="lazy">'
        '<span class="lab-kicker">{title}</span><span class="lab-card-question">{question}</span>'
        '<span class="lab-card-chapter">{chapter}</span></a>'
    )
    filled = (card.format_map({key: escape(text) for key, text in fields.items()}) for fields in cards)
    return _raw(f'<div class="lab-gallery">{"".join(filled)}</div>')
