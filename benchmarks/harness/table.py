"""A benchmark's findings, as rows of a Markdown table."""

from typing import NamedTuple

HEADER = "| Work | Ours | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|"


class Target(NamedTuple):
    bound: float
    is_least: bool

    def met_by(self, ratio: float) -> bool:
        return ratio >= self.bound if self.is_least else ratio <= self.bound

    def __str__(self) -> str:
        return f"{'≥' if self.is_least else '≤'} {self.bound:g}"


def at_least(bound: float) -> Target:
    return Target(bound, is_least=True)


def at_most(bound: float) -> Target:
    return Target(bound, is_least=False)


class Row(NamedTuple):
    """The ratio is our figure over the peer's. A row with no target is there to explain the others."""

    work: str
    ours: str
    peer: str
    ratio: float
    target: Target | None = None

    def markdown(self) -> str:
        met = "" if self.target is None else "yes" if self.target.met_by(self.ratio) else "**no**"
        return f"| {self.work} | {self.ours} | {self.peer} | {self.ratio:,.2f} | {self.target or ''} | {met} |"


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def rate(count: float, seconds: float = 1) -> str:
    return f"{count / seconds:,.0f}/s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"
