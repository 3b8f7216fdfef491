import re
from pathlib import Path

import pytest

import unsupervised

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page):
    text = page.read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, {})
    assert [
        link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()
    ] == []


def test_every_public_name_and_every_lesson_is_listed():
    api = "".join(
        page.read_text(encoding="utf-8") for page in PAGES if "api" in (page.stem, page.parent.name)
    )
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name for name in unsupervised.__all__ if f"`{name}" not in api] == []
    assert [path.name for path in (ROOT / "notebooks").glob("*.ipynb") if path.name not in readme] == []
