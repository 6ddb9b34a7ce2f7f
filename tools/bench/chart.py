"""Draws the README's chart: for each job, cofi's time as a share of LIBMF's."""

from __future__ import annotations

from pathlib import Path

WIDTH, LEFT, FULL_BAR, ROW, TOP = 790, 270, 400, 48, 44
OURS, THEIRS = "#1f6fb2", "#b8bec6"


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}"{more}>{words}</text>'


def bar(y: float, share: float, colour: str, label: str) -> str:
    length = FULL_BAR * share
    box = f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="17" fill="{colour}"/>'
    return box + text(LEFT + length + 6, y + 13, label)


def draw(path: Path, title: str, seconds: dict[str, tuple[float, float]]) -> None:
    height = TOP + ROW * len(seconds)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="13" fill="#1b1f24">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, title, ' font-weight="bold"'),
    ]
    for row, (job, (ours, theirs)) in enumerate(seconds.items()):
        y = TOP + ROW * row
        parts += [
            text(LEFT - 10, y + 22, job, ' text-anchor="end"'),
            bar(y, ours / theirs, OURS, f"cofi {ours:.3g} s: {theirs / ours:.1f}x faster"),
            bar(y + 19, 1, THEIRS, f"LIBMF {theirs:.3g} s"),
        ]
    path.write_text("\n".join([*parts, "</svg>\n"]))
