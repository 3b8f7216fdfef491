"""The widget that shows an explorer's frames in the browser and reports the pointer."""

from pathlib import Path

import anywidget
import traitlets

HERE = Path(__file__).parent


class Picture(anywidget.AnyWidget):
    """`frame` goes to the browser: an image, its caption and its handles. `drag` comes back."""

    _esm = (HERE / "picture.js").read_text(encoding="utf-8")
    _css = (HERE / "picture.css").read_text(encoding="utf-8")

    frame = traitlets.Dict().tag(sync=True)
    drag = traitlets.Dict().tag(sync=True, echo_update=False)
