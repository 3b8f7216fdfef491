"""The `unsupervised` command."""

import argparse
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from unsupervised.course import lab


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command that the arguments name."""
    parser = argparse.ArgumentParser(prog="unsupervised", description="A course on unsupervised learning.")
    commands = parser.add_subparsers(dest="command", required=True)
    study = commands.add_parser(
        "lab",
        usage="unsupervised lab [FOLDER] [--copy-only] [JupyterLab's options]",
        help="copy the lessons to a folder of your own and open them in JupyterLab",
        description="Copy the lessons to FOLDER (by default my-course) and start JupyterLab there. "
        "Missing files are added, and no file is ever overwritten.",
        allow_abbrev=False,
    )
    study.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    options, rest = parser.parse_known_args(argv)

    # The folder is only ever the first word, so that the 9999 of `--port 9999` is not taken for one.
    folder = Path(rest.pop(0) if rest and not rest[0].startswith("-") else "my-course").expanduser()
    if options.copy_only and rest:
        study.error(f"--copy-only starts no JupyterLab, so nothing can use: {' '.join(rest)}")
    try:
        added = lab.copy_lessons(folder)
    except OSError as error:
        parser.exit(
            1, f"Cannot copy the lessons to {folder}: {error}. Name a folder that you can write to.\n"
        )
    print(f"Your lessons are in {folder.resolve()} ({len(added)} added, none overwritten).", flush=True)
    if not options.copy_only:
        if not find_spec("jupyterlab"):
            parser.exit(1, 'JupyterLab is missing. In the course\'s checkout, run: pip install ".[lab]"\n')
        lab.start(folder, rest)
