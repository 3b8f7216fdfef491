"""What is checked in every lesson. Each lesson's own file adds the claims that its prose makes."""

import ast
import re
from pathlib import Path

import matplotlib
import nbformat
import pytest
from matplotlib import pyplot as plt

from tests.explorers.driving import assert_every_control_works
from unsupervised.explorers.frame import Explorer

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def fenced_code(cell):
    return "\n".join(re.findall(r"```python\n(.*?)```", cell.source, re.S))


def run(source, names):
    """Run a cell, and return the value of its last line."""
    *body, last = ast.parse(source).body
    is_value = isinstance(last, ast.Expr)
    exec(compile(ast.Module(body if is_value else [*body, last], []), "<cell>", "exec"), names)
    return eval(compile(ast.Expression(last.value), "<cell>", "eval"), names) if is_value else None


class Lesson:
    """A lesson that has been run. Its variables are attributes, as they stood at the end."""

    def __init__(self, name):
        matplotlib.use("agg")
        self.cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
        self.explorers, self.stubs, self.solutions, self.peers = {}, [], [], []
        names = {}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("unsupervised.plots.use_style", lambda: None)  # it needs a notebook
            for before, cell in zip([None, *self.cells], self.cells, strict=False):
                if cell.cell_type == "code":
                    value = run(cell.source, names)
                    plt.close("all")
                    assert tagged(cell, "explorer") == isinstance(value, Explorer)
                    if tagged(cell, "explorer"):
                        self.explorers[type(value).__name__] = value
                    if tagged(cell, "exercise"):
                        self.stubs.append(value)
                elif tagged(cell, "solution"):
                    check = ast.unparse(ast.parse(before.source).body[-1])
                    self.solutions.append(run(f"{fenced_code(cell)}\n{check}", dict(names)))
                elif tagged(cell, "peer"):
                    self.peers.append(dict(names))
                    run(fenced_code(cell), self.peers[-1])
        vars(self).update(names | vars(self))

    def says(self, words):
        """Return whether the prose holds these words, so that a test and its claim change together."""
        return any(
            words in " ".join(cell.source.split()) for cell in self.cells if cell.cell_type == "markdown"
        )


class LessonChecks:
    name = ""

    @pytest.fixture(scope="class")
    @classmethod
    def lesson(cls):
        return Lesson(cls.name)

    def test_each_stub_waits_and_each_folded_solution_passes(self, lesson):
        assert {feedback.status for feedback in lesson.stubs} == {"waiting"}
        assert len(lesson.solutions) == len(lesson.stubs)
        assert all(feedback.status == "right" for feedback in lesson.solutions), lesson.solutions

    def test_every_control_of_every_explorer_works(self, lesson):
        assert lesson.explorers
        for explorer in lesson.explorers.values():
            assert_every_control_works(explorer)
