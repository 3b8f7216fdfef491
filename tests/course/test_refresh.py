import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from unsupervised.course.refresh import refresh


def test_an_explorer_is_saved_as_one_still_picture(tmp_path):
    path = tmp_path / "a.ipynb"
    source = "from unsupervised import explorers\nexplorers.OneCenter([[0, 0], [2, 2]])"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    refresh(path)
    (output,) = nbformat.read(path, 4).cells[0].outputs
    assert output.data.keys() == {"image/png", "text/plain"}
    assert "The lowest possible is 4." in output.data["text/plain"]
    assert "widget" not in path.read_text(encoding="utf-8").partition('"source"')[2]


def test_a_failing_notebook_is_left_as_it_was(tmp_path):
    path = tmp_path / "a.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(CellExecutionError):
        refresh(path)
    assert path.read_bytes() == before
