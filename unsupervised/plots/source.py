"""Show the package's real source in a lesson."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown


def show_source(*definitions: Callable[..., Any]) -> Markdown:
    """Return the source of functions or classes, highlighted in the notebook's own theme."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(definition)) for definition in definitions)
    return Markdown(f"```python\n{code}```")
