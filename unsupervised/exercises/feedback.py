"""What a check tells the learner. It is shown and never raised, so that Run All goes on."""

from dataclasses import dataclass
from html import escape
from typing import Literal

HEADINGS = {"right": "Right.", "wrong": "Not yet.", "waiting": "Not attempted yet."}
COLORS = {"right": "#009E73", "wrong": "#E69F00", "waiting": "#8A8A8A"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict, a message and, for a wrong answer, the smallest input that shows it."""

    status: Literal["right", "wrong", "waiting"]
    message: str
    example: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status]} {self.message}\n{self.example}".strip()

    def _repr_html_(self) -> str:
        example = f'<pre style="margin-top: 6px">{escape(self.example)}</pre>' if self.example else ""
        return (
            f'<div style="border-left: 4px solid {COLORS[self.status]}; padding: 6px 12px">'
            f"<b>{HEADINGS[self.status]}</b> {escape(self.message)}{example}</div>"
        )
