"""A headed tree as SVG, with each phrase straight above its head word.

The package svgling would recurse on deep trees, and centre each phrase over all its words.
"""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from rich.cells import cell_len

from ..trees.arrays import Floats, follow
from ..trees.forest import Forest
from .captions import Shown, captions, rival_heads

_CELL, _GAP, _LEVEL, _MARGIN = 8.5, 14, 42, 12
_PLAIN = 'stroke="#8a8f98"'
_HEAD = 'stroke="#0b5cad" stroke-width="3"'
_RIVAL = 'stroke="#c62828" stroke-width="3" stroke-dasharray="4 3"'
_DIFFERS = 'fill="#ffd9d9" stroke="#c62828"'
_DOUBTFUL = 'fill="#fff3cd" stroke="#b26a00" stroke-dasharray="3 2"'
_DOUBTFUL_BELOW = 0.8


@dataclass(frozen=True)
class _Figure:
    body: str
    width: int
    height: int


def _open_svg(width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Menlo, Consolas, monospace" '
        'font-size="14" text-anchor="middle" style="background:#fff">'
    )


def draw_svg(tree: Forest, other: Forest | None = None, confidences: Floats | None = None) -> str:
    """Draw one tree, and mark where the `other` version of it has another head.

    confidences: For each node, the probability that it is a phrase, or NaN.
    """
    figure = _draw_figure(tree, other, confidences)
    return f"{_open_svg(figure.width, figure.height)}{figure.body}</svg>"


def write_svg(stream: IO[bytes], shown: Iterable[Shown]) -> None:
    """Write one picture, with the trees below each other."""
    width = height = 0
    with TemporaryFile() as body:  # The size stands first, and is known last.
        for _, tree, other in shown:
            figure = _draw_figure(tree, other)
            body.write(f'<g transform="translate(0 {height})">{figure.body}</g>\n'.encode())
            width, height = max(width, figure.width), height + figure.height
        stream.write(f"{_open_svg(width, height)}\n".encode())
        body.seek(0)
        shutil.copyfileobj(body, stream)
    stream.write(b"</svg>\n")


def _draw_figure(tree: Forest, other: Forest | None, confidences: Floats | None = None) -> _Figure:
    """Lay a tree out, and box each phrase that is doubtful or has another head in `other`."""
    shape, (labels, words) = tree.shape, captions(tree)
    nodes = np.arange(len(shape))
    column = shape.token_start[follow(np.where(tree.lacks_head, nodes + 1, tree.head_child))]
    widths = np.array([cell_len(word) for word in words])
    np.maximum.at(widths, column, [cell_len(label) for label in labels])
    edges = _MARGIN + np.cumsum(widths * _CELL + _GAP)
    xs = (edges - (widths * _CELL + _GAP) / 2).round().astype(int)[column].tolist()
    levels = np.where(shape.is_leaf, shape.depth.max(), shape.depth)
    ys = (_MARGIN + 14 + _LEVEL * levels).tolist()
    rivals = set(rival_heads(tree, other).tolist())
    disputed = {int(shape.parent[node]) for node in rivals}
    sure = np.full(len(shape), np.nan) if confidences is None else confidences

    lines, texts = [], []
    for node, parent in enumerate(shape.parent.tolist()):
        x, y, belief = xs[node], ys[node], tree.probability[tree.head_child[node]]
        if parent >= 0:
            style = _HEAD if tree.is_head[node] else _RIVAL if node in rivals else _PLAIN
            path = f"M{xs[parent]} {ys[parent] + 6}v11H{x}V{y - 15}"
            lines.append((style != _PLAIN, f'<path d="{path}" {style}/>'))
        if node in disputed or sure[node] < _DOUBTFUL_BELOW:
            half = round(cell_len(labels[node]) * _CELL / 2) + 4
            box = f'x="{x - half}" y="{y - 15}" width="{2 * half}" height="21" rx="4"'
            kind, colours = ("differs", _DIFFERS) if node in disputed else ("doubtful", _DOUBTFUL)
            texts.append(f'<rect class="{kind}" {box} {colours}/>')
        beliefs = {"confidence": belief, "phrase confidence": sure[node]}
        tip = ", ".join(f"{name} {x:.3f}" for name, x in beliefs.items() if not np.isnan(x))
        tip = f"<title>{tip}</title>" if tip and not shape.is_leaf[node] else ""
        texts.append(f'<text x="{x}" y="{y}" fill="#444">{escape(labels[node])}{tip}</text>')
    for leaf, word in zip(shape.leaves.tolist(), words, strict=True):
        place = f'x="{xs[leaf]}" y="{ys[leaf] + 22}"'
        texts.append(f'<text {place} font-weight="bold">{escape(word)}</text>')
    paths = "".join(path for _, path in sorted(lines, key=lambda line: line[0]))
    body = f'<g fill="none">{paths}</g>{"".join(texts)}'
    return _Figure(body, int(edges[-1]) + _MARGIN, max(ys) + 28 + _MARGIN)
