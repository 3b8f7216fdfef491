"""Show the package's real source in a lesson."""

import inspect
import textwrap
from collections.abc import Callable
from html import escape
from typing import Any

from IPython.display import Markdown


def show_source(*definitions: Callable[..., Any], fold: str = "") -> Markdown:
    """Return the source of functions or classes, highlighted in the notebook's own theme.

    With `fold`, the code is folded away under that title.
    """
    code = "\n\n".join(textwrap.dedent(inspect.getsource(definition)) for definition in definitions)
    text = f"```python\n{code}```"
    return Markdown(f"<details>\n<summary>{escape(fold)}</summary>\n\n{text}\n\n</details>" if fold else text)
