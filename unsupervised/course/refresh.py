"""Run notebooks and save them fit to commit: `python -m unsupervised.course.refresh NOTEBOOK...`"""

import os
import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from PIL import Image, ImageChops, ImageStat

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh(path: Path) -> None:
    """Run a notebook from the top and save it. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    client.execute(env={**os.environ, "TQDM_DISABLE": "1"})  # a bar would depend on the machine's speed
    clean(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def clean(notebook: Any) -> None:
    """Remove what belongs to one machine or one kernel, and make the pictures small."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]
            for output in cell.outputs:
                if "image/png" in output.get("data", {}):
                    _shrink(output)


def _shrink(output: Any) -> None:
    """Store a plot with a palette of 256 colours. A photograph, which that would spoil, becomes a JPEG."""
    image = Image.open(BytesIO(b64decode(output.data.pop("image/png")))).convert("RGBA")
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    reduced, file = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1), BytesIO()
    if max(ImageStat.Stat(ImageChops.difference(image, reduced.convert("RGB"))).rms) < 1.2:
        kind = "image/png"
        reduced.save(file, "PNG", optimize=True)
    else:
        kind = "image/jpeg"
        image.save(file, "JPEG", quality=85, optimize=True)
    output.data[kind] = b64encode(file.getvalue()).decode()
    output.metadata[kind] = output.metadata.pop("image/png", {})


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, flush=True)
        refresh(Path(name))
