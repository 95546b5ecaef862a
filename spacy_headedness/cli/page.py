"""The HTML page that `show` writes. It has each sentence's tree, and its arcs by displaCy."""

from collections.abc import Iterable
from html import escape
from typing import IO, Any

import numpy as np
from spacy.displacy.render import DependencyRenderer

from ..drawing.captions import Shown, printable, rival_heads
from ..drawing.svg import draw_svg
from ..finders.finder import Analysis, Finder
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arcs import ROOT, percolate
from ..trees.bare import make_bare
from ..trees.forest import Forest

_WORD_WIDTH, _TOP_MARGIN = 115, 8
_LEVEL_HEIGHT = _WORD_WIDTH / 6
_ARROW_SPACING, _ALL_ARROWS_SPACING = 6, 120

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem; color: #1c1e21; background: #fff }
section { border-top: 1px solid #d8dbe0; padding: .5rem 0 1rem }
h2 { font-size: 1rem; font-weight: 400; overflow-wrap: anywhere }
h2 b { margin-right: .6em }
.pictures { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: flex-end }
.pictures > div { flex: 0 1 auto; min-width: 0; overflow-x: auto }
li, .rival { color: #c62828 }
.head { color: #0b5cad }
"""


def write_page(
    stream: IO[bytes], shown: Iterable[Shown], finder: Finder, name: str, other_name: str | None
) -> None:
    """Write a page that needs no other file. Its legend has the names of the two sets of heads."""
    stream.write(_page_start(name, other_name).encode(errors="replace"))
    for number, tree, other in shown:
        arcs = _draw_arcs(tree, finder, f"arcs-{number}")
        stream.write(_section(number, tree, other, arcs).encode())
    stream.write(b"</body>\n</html>\n")


def _page_start(finder: str, other: str | None) -> str:
    legend = f'<b class="head">Thick lines</b> lead to the heads of {escape(finder)}.'
    if other is not None:
        legend += (
            f' <b class="rival">Dashed lines</b> lead to those of {escape(other)} that differ.'
        )
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n<title>Headed trees</title>\n'
        f"<style>{_STYLE}</style>\n</head>\n<body>\n<h1>Headed trees</h1>\n<p>{legend}</p>\n"
    )


def _section(number: int, tree: Forest, other: Forest | None, arcs_svg: str) -> str:
    """One sentence: a list of its disputed heads, the least sure first, and its pictures."""
    annotated, differences = AnnotatedForest(tree), []
    for rival in rival_heads(tree, other).tolist():
        phrase = int(tree.shape.parent[rival])
        head = int(tree.head_child[phrase])
        belief = float(np.nan_to_num(tree.probability[head])) if head != phrase else 0
        ours, theirs = _quote(annotated, head), _quote(annotated, rival)
        text = f"{tree.node_labels[phrase]}: {ours} ({belief:.2f}) against {theirs}"
        differences.append((belief, f"<li>{escape(printable(text))}</li>"))
    items = "".join(item for _, item in sorted(differences))
    sentence = escape(printable(" ".join(annotated.words)))
    return (
        f"<section>\n<h2><b>{number}</b> {sentence}</h2>\n{items and f'<ul>{items}</ul>'}\n"
        f'<div class="pictures"><div>{draw_svg(tree, other)}</div><div>{arcs_svg}</div></div>\n'
        "</section>\n"
    )


def _quote(annotated: AnnotatedForest, child: int) -> str:
    label, words = annotated.forest.node_labels[child], annotated.words_under(child)
    return f"{label} “{' '.join(words[:6])}{' …' * (len(words) > 6)}”"


def _draw_arcs(tree: Forest, finder: Finder, element_id: str) -> str:
    bare = make_bare(tree)
    if not len(bare):
        return ""
    if found := Analysis(tree, finder, keep_marks=True).arcs:
        governors, relations = found.governor.tolist(), found.relation.tolist()
    else:
        governors, relations = percolate(bare).tolist(), [""] * len(bare.token_words)
    # displaCy escapes the words, but not the tags and relations.
    words = [
        {"text": printable(word), "tag": escape(printable(tag))}
        for word, tag in zip(bare.token_words, bare.token_tags, strict=True)
    ]
    arcs = [
        {
            "start": min(token, governor),
            "end": max(token, governor),
            "label": escape(printable(relation)),
            "dir": "left" if token < governor else "right",
        }
        for token, (governor, relation) in enumerate(zip(governors, relations, strict=True))
        if governor != ROOT
    ]
    options = {"compact": True, "distance": _WORD_WIDTH, "word_spacing": 25}
    return str(_FittedRenderer(options).render_svg(element_id, words, arcs))


class _FittedRenderer(DependencyRenderer):
    """displaCy's compact style, mended for arcs of many levels."""

    @property
    def offset_y(self) -> float:
        """displaCy would leave room for round arcs, which are three times as high."""
        return _TOP_MARGIN + _LEVEL_HEIGHT * self.highest_level

    @offset_y.setter
    def offset_y(self, value: float) -> None:
        pass

    def get_levels(self, arcs: list[dict[str, Any]]) -> dict[tuple[int, int, str], int]:
        """Each level moves an arc's end aside, which must not take it to the next word."""
        levels = super().get_levels(arcs)
        highest = max(levels.values(), default=1)
        self.arrow_spacing = min(_ARROW_SPACING, _ALL_ARROWS_SPACING / highest)
        return levels
