"""Move the answers of exercises, easy problems and labs to the back, each linked to its question and back."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes

from lemlib.sphinxext.printing.layout import classes_of
from lemlib.sphinxext.printing.numbers import chapter_number, site_number
from lemlib.sphinxext.printing.tex import PrintTransform, command, tex
from lemlib.sphinxext.provenance import tag_scope

_ANSWERS = {"fold-answer", "lab-answers"}
_COUNTED_BY_TEX = nodes.math_block | nodes.figure | nodes.table


def _questions_and_answers(section: nodes.section) -> Iterator[tuple[str, nodes.Element, nodes.Element]]:
    """For each answer in the section: the name of its question, the question's box, and the answer's box."""
    name, question = "", None
    for block in section.children:
        if not isinstance(block, nodes.Element):
            continue
        if not _ANSWERS.isdisjoint(classes_of(block)):
            if question is not None:
                yield name, question, block
            question = None
        elif block.tagname == "exercise_enumerable_node":
            name, question = block[0].children[0].astext(), block
        elif "problem" in block:
            name, question = block["problem"], block
        elif "lab" in block["classes"]:
            name, question = "Lab", block


class MoveAnswers(PrintTransform):
    default_priority = 187  # After the pages are arranged, and before their blocks are laid out.

    def run(self, **_: Any) -> None:
        back, tagged = nodes.section("", nodes.title("", "Answers")), True
        for page in list(self.document.findall(addnodes.start_of_file)):
            name = page["docname"]
            if answers := self._take_answers(page):
                number = chapter_number(self.env, name)
                words = self.env.titles[name].deepcopy().children
                title = nodes.title("", f"Chapter {number}: " if number else "", *words)
                # Sphinx resolves labels and links by page, so the answers keep their page's name.
                back += nodes.section("", title, addnodes.start_of_file("", *answers, docname=name))
                tagged &= bool(tag_scope.page_tag(page))
        if len(back) > 1:
            opening = tex(r"\lemanswers\lemtagged" if tagged else r"\lemanswers")
            next(self.document.findall(nodes.section)).extend([opening, back])

    def _take_answers(self, page: addnodes.start_of_file) -> list[nodes.Element]:
        answers: list[nodes.Element] = []
        for section in list(page.findall(nodes.section)):
            for name, question, answer in list(_questions_and_answers(section)):
                counted = (node for node in answer.findall() if isinstance(node, _COUNTED_BY_TEX))
                if any(site_number(self.env, page["docname"], node) for node in counted):
                    continue  # At the back, the answer's equation or figure would get another number.
                key = rf"\detokenize{{{page['docname']}:{len(answers)}}}"
                next(question.findall(nodes.title)).insert(0, tex(rf"\lemasked{{{key}}}"))
                question += tex(rf"\lemtoanswer{{{key}}}")
                answer[0] = nodes.title("", "", command(rf"\lemtoquestion{{{key}}}", nodes.Text(name)))
                answer["classes"] = ["fold-answer", *answer["classes"]]
                section.remove(answer)
                answers.append(answer)
        return answers
