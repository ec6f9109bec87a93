"""The contract's rules, one page at a time, with the kernel's answers supplied by the test."""

import pytest

from lemlib.sphinxext.contract import pages
from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.provenance import ledger
from lemlib.sphinxext.settings import BookSettings

HEAD = "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n# Title\n\n{my}`explanation`\n\n"


@pytest.fixture
def faults(book):
    def of(text, head=HEAD, **values):
        (book.root / "page.md").write_text(head + text + "\n", "utf-8")
        settings = BookSettings(book.root, book.root, "ledger.yml", names=[r"Python 3\.11"])
        result = Result(values={name: {"value": value} for name, value in values.items()})
        checked = CheckedPage(pages.scan(settings, "page.md"), result, ledger.load(settings))
        return [fault.message for fault in checked.faults()]

    return of


def cell(code):
    return f"```{{code-cell}}\n{code}\n```\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "## The 42 ways",
        "- one\n  - 42 nested",
        "1. first\n2. then 42",
        "> quoted 42",
        "| a |\n|---|\n| 42 |",
        "Term 42\n: meaning",
        "Term\n: meaning 42",
        "Note[^a]\n\n[^a]: about 42",
        "`x = 42`",
        "```python\nx = 42\n```",
        "    indented 42",
        "![42 dots](a1.png)",
        "[42 wrong](other.md)",
        "{ref}`42 wrong <label>`",
        "{sub}`42`",
        "<b>42</b>",
        "```{note}\n42\n```",
        ":::{admonition} The 42\nwords\n:::",
        "````{dropdown} A\n```{note}\n42\n```\n````",
        "```{figure} a.png\n:width: 80%\n:alt: 42 dots\n\nwords\n```",
        "```{figure} a.png\n:width: 80%\n\n42 dots\n```",
        "```{list-table}\n:header-rows: 2\n\n* - 42\n```",
        "```{code-cell}\n---\nmystnb:\n  figure:\n    caption: |\n      words\n\n      42\n---\nx = 3\n```",
        "```{code-cell}\n---\nmystnb: {image: {alt: 42 dots}}\n---\nx = 3\n```",
        "```{math}\n:label: eq-2\nx = 42\n```",
        "$x + 42y$",
        "$$\nx^{42}\n$$ (eq-7)",
        "\\begin{align}\nx &= 42\n\\end{align}",
        "a well-known-42 thing",
        "_42_ times",
        "{math}`42`",
        "| a | b |\n|---|---|\n| $x | 42 y$ |",
        "| a | b |\n|---|---|\n| <!-- | 42 --> |",
        "<p>$42$</p>",
        '[words][a]\n\n[a]: 12-page.md "42 dots"',
        '[words](12-page.md "42 dots")',
        "> - a\n>\n>\t- 42",
        "```{card}\n:img-alt: 42 dots\n```",
    ],
)
def test_a_bare_numeral_is_found(faults, text):
    (found,) = faults(text, ok=True)
    assert found.startswith("nothing checks the numeral 42: ")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "1 %",
            "1 million",
            "1.0",
            "0.1",
            ".5",
            "1,000",
            "7",
            "124M",
            "1M",
            "½",
            "Chapter 9",
        ),
        *("$7$", "$m = 7$", r"$m \ge 7.$", r"$\Pr(X = 6)$", "$m = -7$", r"$7 \le m$", r"$m = \mathbf{7}$"),
        *(
            r"$1{,}000x$",
            r"$5\%$",
            r"$m = 7 \text{ bits}$",
            r"$\text{for 7 rules}$",
            "$$\na &= 7 \\\\\nb\n$$",
        ),
    ],
)
def test_these_are_quantities(faults, text):
    found = faults(text)
    assert found
    assert all(message.startswith("nothing checks the numeral") for message in found)


@pytest.mark.parametrize(
    "text",
    [
        "0 and 1, the 0-1 loss, GPT-2, top-10, E14, float32, log₂ and Python 3.11.",
        r"$\sqrt{2m}$, $x^2 = \tfrac14 y$, $\sum_{j=2}^m 2^j$, $m = 2n$, $\log_2 V = 1$, $\frac{1}{2m}$",
        "{chapter}`12`, {ref}`sec-12`, {cite:p}`someone2024`, [words](12-page.md), <https://example.org/12>",
        "(label-12)=\n## Heading\n\n% 12 in a comment\n\n<!-- 12 -->\n\n12. An item",
        r"{plain}`1984` and $\plain{42}{x}$",
        cell("print(12)"),
        "Term\n: 12. An item",
        "[words][note-12]\n\n[note-12]: 12-page.md",
        'A dash&#8212;and\n\n<img src="12.png" width="200">',
        "```{solution} ex-12\nWords.\n```",
        "```{literalinclude} a.py\n:lineno-start: 12\n```",
        "---\n\n| $\\|x\\|$ | a |\n|---|---|",
    ],
)
def test_these_are_free(faults, text):
    assert faults(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{num}`4 = round(4.2)`", "is a constant"),
        (cell("x = 4") + "{num}`4 = x`", "a literal that no cell reads"),
        (cell("x, y = 2 * 2, f()") + "{num}`4 = x`", "a literal that no cell reads"),
        (cell("x = f()") + "{num}`4 = x`\n\n" + cell("for x in y: pass"), "rebound by the cell at line 15"),
        ("{num}`4`", "needs the form"),
        (r"$\num{4}$", "needs two arguments"),
        ("{num}`4 = 4 +`", "not a Python expression"),
        ("{num}`lots = x`", "cannot read lots"),
        ("{num}`1 = yes`", "a number is needed"),
        ("{claim}`holds = x`", "needs True or False"),
        ("{string}`011 = word`", "computed '010'"),
        ("at most {num}`0.41 = limit`", "round it up"),
        (r"$R \le \num{0.41}{limit}$", "round it up"),
        ("at least\n{num}`0.4 = low`", "round it down"),
        ("{source}`best`", "its tag is {paper}"),
        ('{num}`1 = 1 - quoted("nothing")`', "no value for `nothing`"),
        (cell("best = 0.965  # quoted: best"), "says 0.965, the ledger has 96.40 %"),
        (cell("best = 0.965  # noqa  # quoted: best"), "the ledger has 96.40 %"),
        (cell("look = {'#fff': 0.965}  # quoted: best"), "must follow `name = number`"),
        ("{claim}`holds = abs() < x`", "cannot compute"),
        ("{eval}`x`", "nothing checks"),
        ("{{ x }}", "nothing checks"),
        ("```{include} other.md\n```", "nothing checks"),
        ("- item\n\n  ```{code-cell}\n  x\n  ```", "would not run"),
        (":::{code-cell}\nx\n:::", "would not run"),
        ("``` {code-cell}\nx\n```", "would not run"),
        (cell(":tags: skip-execution\nx"), "the options of this cell"),
        (cell(":load: other.py"), "the options of this cell"),
        (cell("---\nmystnb: words\n---\nx"), "must hold options"),
        (cell("---\nmystnb: {image: {alt: [a]}}\n---\nx"), "as text"),
        ("```{Include} other.md\n```", "nothing checks"),
        ("```{csv-table}\n:file: results.csv\n```", "nothing checks"),
        ("```{eval-rst}\n.. include:: other.rst\n```", "nothing checks"),
        ("{claim} `holds = yes`", "needs its text in backticks"),
        ("{claim}`holds = yes", "needs its text in backticks"),
        ("a `slip and {claim}`holds = yes`", "a stray backtick hides {claim}"),
        ("{claim}'holds = yes'", "needs its text in backticks"),
        ("| a | b |\n|---|---|\n| {claim}`holds = yes | yes` |", "needs its text in backticks"),
        (r"\num{1}{x}", "works only in math"),
        ("<div>\n{num}`4 = x`\n</div>", "does nothing in HTML"),
        ("https://example.org{num}`5 = x`", "computed 4"),
        ("> at most\n> {num}`0.41 = limit`", "round it up"),
        ("one\fpage", "U+000C"),
        ("one\u2028line", "U+2028"),
        (cell("x = f()") + "{num}`4 = x`\n\n" + cell("from other import x"), "rebound"),
        (cell("from one import x") + "{num}`4 = x`\n\n" + cell("from other import x"), "rebound"),
        (cell("m = f()\ndef g(): return m") + "{num}`4 = g()`\n\n" + cell("m = h()"), "`m` is set"),
        (cell("x = Fraction(8, 2)") + "{num}`4 = x`", "a literal that no cell reads"),
        *(
            (f"{{claim}}`holds = {test}`", "whatever the data")
            for test in (
                "x.a <= x.a",
                "x < 0.1 or True",
                "x < y or x >= y",
                "abs(x - y) >= 0",
                "len(x) >= 0",
                "all(a < 1 or True for a in x)",
                "True if x else True",
                "np.all(x * 0 == 0)",
                "(abs(x) >= 0).all()",
                "passes(x) or True",
                "yes or not yes",
                "yes or x >= x",
            )
        ),
        ("{num}`4 = 0 * x + 4`", "whatever the data"),
        (cell("yes = f() > 1 or True") + "{claim}`holds = yes`", "whatever the data"),
        ("{num}`1e-9999 = x`", "computed 4"),
    ],
)
def test_objections(faults, text, message):
    (found,) = faults(text, x=4, yes=True, word="010", limit=0.414, low=0.39)
    assert message in found


@pytest.mark.parametrize(
    "test",
    [
        "x != 0.37",
        "abs(x / 3 - 19 / 20) < 0.01",
        "abs(x - 19 / 20) > 0.01",
        "0 < 0.5 - x < 0.05",
        "not 0.2 < x < 0.21",
        "x != y",
        "x < 1e20",
        "a < b or b < c or c < d",
        "x in y",
        "s != 'a'",
        "(x < y).all()",
        "yes or x > y",
        "x.any() and not y",
    ],
)
def test_a_claim_that_seldom_fails_still_can(faults, test):
    assert faults(f"{{claim}}`holds = {test}`", **{test: True}) == []


def test_a_given_that_a_cell_uses_may_be_quoted(faults):
    assert faults(cell("x = 4\nbest = 0.964  # quoted: best\nrun(x)") + "At most {num}`four = x`.", x=4) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("import numpy as np", "import numpy as np\nnp.sort(x)"),
        ("row = f()", "row = g()"),
        ("", "def g(x):\n    x[0] = 1\n    x.append(1)\ng(list(x))"),
        ("", "table[x][0] = 1"),
    ],
)
def test_honest_cells_are_not_taken_for_rebinding(faults, first, second):
    expression = "np.max(x, key=lambda row: row)"
    text = cell(f"x = f()\n{first}") + cell(second) + f"{{num}}`4 = {expression}`"
    assert faults(text, **{expression: 4}) == []


def test_a_wrapped_mark_keeps_its_rounding(faults):
    assert faults("> {num}`0.42\n>     >= limit`", limit=0.414) == []


@pytest.mark.parametrize(
    "head", ["---\n---\n", "---\n- a\n---\n", "---\na: *b\n---\n", "---\njupytext: a\n---\n"]
)
def test_bad_front_matter(faults, head):
    (found,) = faults("", head=head)
    assert "front matter" in found


@pytest.mark.parametrize(
    "text",
    [
        "<!-- a note --> Bare.",
        "```{dropdown} A\n{my}`explanation`\n\nCovered.\n```\n\nBare.",
        "<div>Bare.</div>\n\n<br>",
        "| {my}`explanation` a | b |\n|---|---|\n| Bare | too |",
    ],
)
def test_untagged_prose_is_found(faults, text):
    (found,) = faults(text, head="# T\n\n")
    assert "under no tag" in found


def test_prose_needs_a_tag_and_a_default_ends_with_its_section(faults):
    covered = "# T\n\n{paper}`best` Tagged.\n\n## A\n\n{my}`explanation`\n\nCovered.\n\n### B\n\nCovered.\n\n"
    assert faults("", head=covered) == []
    assert len(faults("## C\n\nBare.\n\n- Bare too.", head=covered)) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seen: directly", "seen: somehow", "must be directly or second-hand"),
        ("place: p. 6, ", "", "missing 1 required field: 'place'"),
        ("source: paper", "source: rumour", "no source `rumour`"),
        ("fact: best", "fact: worst", "no entry `worst`"),
        ("effect: None.", "effect: It costs 3 bits.", "numeral 3"),
        ("errata:", "errata: [", "not valid YAML"),
        ("value: 96.40 %", "value: 96.40 %, value: 96.41 %", "given twice"),
        ("value: 96.40 %", "value: 1e5000", "too large"),
        ("kind: error", "kind: eror", "must be error or"),
        ("errata:", "[errata]:", "expected `name: value`"),
        ("A made-up", "A \x07made-up", "special characters"),
        ("errata:", "  best: {}\nerrata:", "already defined"),
    ],
)
def test_a_bad_ledger(book, old, new, message):
    book.edit("ledger.yml", old, new)
    loaded = ledger.load(BookSettings(book.root, book.root, "ledger.yml"))
    found = CheckedPage(loaded.files["ledger.yml"], Result(), loaded).faults()
    assert any(message in fault.message for fault in found)
