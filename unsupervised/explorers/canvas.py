"""Draw frames quickly. Axes and their labels are slow to draw, so they are drawn once and kept."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from unsupervised.plots.style import STYLE

DPI = 100


class Canvas:
    """A figure in two layers: what `stage` drew, which stays, and what the latest `draw` added."""

    def __init__(self, size: tuple[float, float], stage: Callable[[Figure], None]) -> None:
        with mpl.rc_context(STYLE):
            self.figure = Figure(size, DPI)
            self.figure.set_layout_engine("none")
            self.agg = FigureCanvasAgg(self.figure)
            stage(self.figure)
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self.staged = {artist for ax in self.figure.axes for artist in ax.get_children()}
        self.backgrounds: dict[float, Any] = {}
        self.outline: object = None

    def clear(self) -> None:
        """Remove what the last frame added."""
        for artist in self._added():
            artist.remove()

    def image(self, density: float = 1) -> Image.Image:
        """Return the picture, with `density` pixels for each of the page's pixels."""
        added = sorted(self._added(), key=Artist.get_zorder)
        outline = [(a.axis(), a.get_xlabel(), a.get_ylabel(), a.get_title()) for a in self.figure.axes]
        if outline != self.outline or density not in self.backgrounds:
            self._draw_background(added, outline, density)
        if self.figure.dpi != DPI * density:
            self.figure.set_dpi(DPI * density)
        renderer = self.agg.get_renderer()
        renderer.restore_region(self.backgrounds[density])
        for artist in added:
            artist.draw(renderer)
        pixels = np.asarray(renderer.buffer_rgba())
        return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)

    def _added(self) -> list[Artist]:
        return [
            artist for ax in self.figure.axes for artist in ax.get_children() if artist not in self.staged
        ]

    def _draw_background(self, added: list[Artist], outline: object, density: float) -> None:
        for artist in added:
            artist.set_visible(False)
        with mpl.rc_context(STYLE):
            if self.outline is None:  # lay out once, with room to spare, so that the axes never jump
                ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.06).execute(self.figure)
            if outline != self.outline:
                self.outline, self.backgrounds = outline, {}
            self.figure.set_dpi(DPI * density)
            self.agg.draw()
        self.backgrounds[density] = self.agg.copy_from_bbox(self.figure.bbox)
        for artist in added:
            artist.set_visible(True)


def encode(image: Image.Image, sharp: bool) -> tuple[str, bytes]:
    """Return a media type and an image file: a lossless one, or one that is several times quicker to make."""
    file = BytesIO()
    if sharp:
        image.convert("RGB").save(file, "PNG", compress_level=1)
    else:
        image.save(file, "JPEG", quality=88, subsampling=0)
    return "image/png" if sharp else "image/jpeg", file.getvalue()
