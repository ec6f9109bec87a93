"""Checked formulas in a book: the comments, the cache, the counts and what readers see."""

import pytest

from lemlib.sphinxext.contract import pages
from lemlib.sphinxext.contract.checked import CheckedPage
from lemlib.sphinxext.execution import cases
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.provenance.ledger import FactLedger
from lemlib.sphinxext.settings import BookSettings

PAGE = r"""---
file_format: mystnb
kernelspec: {name: python3}
---

# Squares

```{code-cell}
from shapes import square

side = square(2)
```

```{code-cell}
:tags: [skip-execution]
side = 1 / 0
```

```{prf:theorem} Squares
$$
f(a + b) = a^2 + 2ab + b^2 .
$$ (eq-square)
% cases pairs: a=each(2, 5),
%   b=side
% check: pairs, f=square
```

With $a$ as before, $b + b = 2b$.
% check $2: pairs

$$
\num{4}{side} + 1 = \num{5}{side + 1}
$$
% check:

$$ s \leftarrow s + 1 $$
% unchecked: an assignment

$$
f(a+b) = a^2 + 2ab + b^2
$$
"""


def checked(tmp_path, text, formulas=("*",), result=None):
    (tmp_path / "page.md").write_text(text, "utf-8")
    page = pages.scan(BookSettings(tmp_path, tmp_path, untagged=["*"], formulas=formulas), "page.md")
    return CheckedPage(page, result or Result(), FactLedger())


def faults(*arguments, **options):
    return [str(fault) for fault in checked(*arguments, **options).faults()]


def test_a_wrong_formula_fails_with_no_cell_run_again(book):
    (book.root / "_config.yml").write_text(
        "sphinx:\n  extra_extensions: [sphinx_proof, sphinx_exercise, lemlib.sphinxext.site]\n  config:\n"
        "    {lemlib_formulas: ['*'], lemlib_untagged: ['*'], include_patterns: [squares.md]}\n"
    )
    (book.root / "_toc.yml").write_text("format: jb-book\nroot: squares\n")
    (book.root / "squares.md").write_text(PAGE)
    (book.root / "shapes.py").write_text("def square(x):\n    return x * x\n")
    built = book.run("build")
    assert built.code == 0, built.output
    assert "4 formulas checked, 1 opted out\n" in built.output
    assert book.html("squares").count('class="formula-tick"') == 3
    assert "on 2 cases" in book.html("squares")

    book.edit("squares.md", "2ab + b^2 .", "3ab + b^2 .")
    run = book.run("check", "squares.md")
    assert (run.code, run.ran) == (1, [])
    assert "squares.md:20: the formula says 36 = 44, in the case a = 2, b = 4" in run.output
    assert "squares.md:39: nothing checks this formula" in run.output

    book.edit("squares.md", "3ab + b^2 .", "2ab + b^2 .")
    book.edit("shapes.py", "x * x", "x + x")
    assert "squares.md:20: the formula says 12 = 36" in book.run("check", "squares.md").output


def test_it_is_off_until_turned_on_and_required_only_where_listed(tmp_path):
    assert faults(tmp_path, "$$a = b$$\n% check: this with the editor\n", formulas=None) == []
    assert faults(tmp_path, "$$a = b$$\n", formulas=["other.md"]) == []


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$\n",
        "So $$a = b$$ holds.\n",
        "```{math}\na = b\n```\n",
        "\\begin{align}\na = b\n\\end{align}\n",
    ],
)
def test_every_kind_of_display_needs_a_check(tmp_path, text):
    (found,) = faults(tmp_path, text)
    assert "nothing checks this formula" in found
    assert faults(tmp_path, f"{text}% unchecked: an example\n") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("$$a = b$$\n\nWords.\n% check: a=1\n", "must directly follow"),
        ("One $a$.\n% check $2: a=1\n", "must directly follow"),
        ("$$a = b$$\n% unchecked:\n", "say why"),
        ("$$a = b$$\n% unchecked: hard\n% check: a=1\n", "already has"),
        ("% cases one: a=1\n% cases one: a=2\n", "defined twice"),
    ],
)
def test_a_misplaced_comment_is_a_fault(tmp_path, text, message):
    (found,) = faults(tmp_path, text, formulas=[])
    assert message in found


def test_a_mark_too_large_for_a_float_is_a_fault(tmp_path):
    result = Result(cases={"": {"": cases.packed("", {}, {})}})
    (found,) = faults(tmp_path, "$$\\plain{2^{2000}} > 1$$\n% check:\n", result=result)
    assert "is not a number that a float can hold" in found


def test_a_labs_equations_are_checked(tmp_path):
    notes = {
        "equations": ["a = 1", "a < 0", "b = c", "c = d"],
        "checks": ["a=1", "a=1", "unchecked: a story"],
    }
    result = Result(labs={"lab": {"notes": notes}}, cases={"lab": {"a=1": cases.packed("a=1", {}, {})}})
    assert faults(tmp_path, "```{lab} lab\n```\n", result=result) == [
        "page.md:1: in lab, `a < 0`: the formula says 1 < 0, in the case a = 1",
        "page.md:1: in lab, `c = d`: nothing checks this formula: add to `Notes.checks`",
    ]
