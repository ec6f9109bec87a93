"""Every chapter's solutions hold for many seeds. The cells run in this process, which is quicker."""

from dataclasses import replace
from pathlib import Path

import pytest

from lemlib.sphinxext.commands import configuration
from lemlib.sphinxext.commands.fix import fix
from lemlib.sphinxext.contract import pages
from lemlib.sphinxext.contract.checked import COMPUTED, CheckedPage
from lemlib.sphinxext.course import drafts
from lemlib.sphinxext.execution.jobs import Result
from lemlib.sphinxext.execution.repeatability import RandomnessWatcher
from lemlib.sphinxext.execution.values import ExpressionValues
from lemlib.sphinxext.provenance import ledger

ROOT = Path(__file__).parents[2]
SEEDS = range(1, 13)


@pytest.fixture(scope="module")
def settings():
    return configuration.settings(ROOT, ROOT / "_build")


@pytest.fixture(scope="module")
def facts(settings):
    return ledger.load(settings)


def computed(page, facts, seed):
    namespace = {}
    for cell in page.cells:
        exec(cell.code.replace("problem_seed = 0", f"problem_seed = {seed}"), namespace)
    expressions = [(0, facts.with_citations(mark.target)) for mark in page.marks if mark.role in COMPUTED]
    return Result(
        values=ExpressionValues(expressions, namespace, RandomnessWatcher(namespace, lambda _: False)).final()
    )


@pytest.mark.parametrize("solutions", sorted(file.name for file in (ROOT / drafts.SOLUTIONS).glob("*.md")))
def test_the_solutions_hold_for_many_seeds(solutions, settings, facts, tmp_path):
    draft = drafts.load(ROOT, f"book/{solutions}")
    scratch = replace(settings, root=tmp_path, formulas=None)  # Their cases need a kernel: `nox -s course`.
    (tmp_path / solutions).write_text(draft.text(0), "utf-8")
    page, asked = pages.scan(scratch, solutions), set()
    # `computed` sets the seed by this replacement, so it must give the text that the course command runs.
    assert draft.text(7) == page.text.replace("problem_seed = 0", "problem_seed = 7")
    for seed in SEEDS:
        (tmp_path / solutions).write_text(page.text, "utf-8")
        result = computed(page, facts, seed)
        fix(tmp_path, CheckedPage(page, result, facts))
        retyped = CheckedPage(pages.scan(scratch, solutions), result, facts)
        faults = [*retyped.faults()] or [*drafts.lost_digits(retyped)]
        assert not faults, "\n".join(
            [f"with seed {seed}:", *(str(draft.at_source(fault)) for fault in faults)]
        )
        asked.add(retyped.page.text.removesuffix(draft.solutions_in(retyped.page.text)))
    assert len(asked) > 3, "the seed hardly changes the problems"
