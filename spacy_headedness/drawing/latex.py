"""Headed trees as figures for LaTeX's `forest` package."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import IO

import numpy as np

from ..errors import HeadednessWarning
from ..trees.forest import Forest
from .captions import Shown, captions, rival_heads

# The file compiles by itself, and also goes into a document that has loaded `forest`.
# Without T1, pdfLaTeX stops at French quotation marks, and at Icelandic and Polish letters.
_START = r"""\ifdefined\forest
  \def\afterHeadedTrees{}
\else
  \documentclass[border=4pt, multi=forest]{standalone}
  \ifdefined\Umathcode\else\usepackage[T1]{fontenc}\fi
  \usepackage{forest}
  \def\afterHeadedTrees{\end{document}}
  \begin{document}
\fi
"""
_END = "\n\\afterHeadedTrees\n"

_HEAD = ", edge={line width=1.6pt}"
_RIVAL = ", edge={line width=1.6pt, dashed, red}"
# With one height for all labels, a full stop stands in line with the words.
_SETTINGS = "for tree={parent anchor=south, child anchor=north, text height=1.6ex, text depth=.4ex}"
_WORD = ", tier=word, font=\\itshape, edge=dotted"

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        # LaTeX's default font has other signs in these places.
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
    }
)
_BEFORE_LIGATURE = re.compile(r"-(?=-)|[!?](?=`)|,(?=,)")

# LaTeX's text fonts lack these under any engine, and its mathematical fonts have them.
_SIGNS = r"""
α \alpha  β \beta  γ \gamma  δ \delta  ε \epsilon  ζ \zeta  η \eta  θ \theta  ι \iota  κ \kappa
λ \lambda  μ \mu  ν \nu  ξ \xi  π \pi  ρ \rho  σ \sigma  τ \tau  υ \upsilon  φ \phi  χ \chi
ψ \psi  ω \omega  Γ \Gamma  Δ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi  Π \Pi  Σ \Sigma  Φ \Phi  Ψ \Psi
Ω \Omega  ≤ \leq  ≥ \geq  ≠ \neq  ≈ \approx  ∼ \sim  ∞ \infty  − -  ′ '  ″ ''  ∅ \emptyset  ∈ \in
⇒ \Rightarrow  ↔ \leftrightarrow  ∆ \Delta  ∑ \Sigma  √ \surd  ∗ \ast  ⋅ \cdot  ≡ \equiv
₀ _0  ₁ _1  ₂ _2  ₃ _3  ₄ _4  ₅ _5  ₆ _6  ₇ _7  ₈ _8  ₉ _9
⁰ ^0  ⁴ ^4  ⁵ ^5  ⁶ ^6  ⁷ ^7  ⁸ ^8  ⁹ ^9  ⁺ ^+  ⁻ ^-
"""
_MATH = dict(re.findall(r"(\S) (\S+)", _SIGNS))
# A word in Greek is text, and is left to a font that has all its letters.
_GREEK = "[\u0370-\u03ff\u1f00-\u1fff]"
_LONE_SIGN = re.compile(f"(?<!{_GREEK}(?={_GREEK}))(?!{_GREEK}{{2}})[{''.join(_MATH)}]")
_BEYOND_PDFLATEX = re.compile(
    "[^\n -\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0218-\u021b"
    "\u2010-\u2015‘’‚“”„†‡•…‰‹›€™←↑→↓]"
)


def write_latex(stream: IO[bytes], shown: Iterable[Shown]) -> None:
    """Write a figure for each tree, and warn if pdfLaTeX lacks some of their characters."""
    lacking: set[str] = set()
    stream.write(_START.encode())
    for number, tree, other in shown:
        figure = _draw_figure(tree, other)
        lacking.update(_BEYOND_PDFLATEX.findall(figure))
        stream.write(f"\n% Sentence {number}\n{figure}".encode())
    stream.write(_END.encode())
    if lacking:
        warnings.warn(
            f"pdfLaTeX may lack characters such as {' '.join(sorted(lacking)[:8])}. \\input the "
            "file into a document for XeLaTeX or LuaLaTeX, with a font that has them.",
            HeadednessWarning,
            stacklevel=2,
        )


def _draw_figure(tree: Forest, other: Forest | None) -> str:
    """Heavy lines lead to the heads, and dashed ones to the other version's where they differ."""
    if not tree.node_labels[0] and len(inner := np.flatnonzero(tree.shape.depth == 1)) == 1:
        # A wrapper without a label would be a line that leads nowhere.
        tree, other = tree.subtrees(inner), other and other.subtrees(inner)
    shape, (labels, words) = tree.shape, captions(tree, unlabelled="")
    rivals, unwritten = set(rival_heads(tree, other).tolist()), iter(words)
    depths = [*shape.depth.tolist(), 0]
    lines = ["\\begin{forest}", _SETTINGS]
    for node, label in enumerate(labels):
        style = _HEAD if tree.is_head[node] else _RIVAL if node in rivals else ""
        line = f"{'  ' * depths[node]}[{_as_text(label)}{style}"
        if shape.is_leaf[node]:
            closings = "]" * (depths[node] - depths[node + 1] + 1)
            line += f" [{_as_text(next(unwritten))}{_WORD}]{closings}"
        lines.append(line)
    return "\n".join([*lines, "\\end{forest}", ""])


def _as_text(text: str) -> str:
    r"""Escape a label or word. The braces keep `forest` from reading its commas and brackets.

    >>> print(_as_text("50%, [a_b]--"))
    {{50\%, [a\_b]-{}-}}
    >>> print(_as_text("β≥"), _as_text("λόγος"))
    {{$\beta$$\geq$}} {{λόγος}}
    """
    text = _BEFORE_LIGATURE.sub(r"\g<0>{}", unicodedata.normalize("NFC", text).translate(_ESCAPES))
    return "{{" + _LONE_SIGN.sub(lambda sign: f"${_MATH[sign[0]]}$", text) + "}}"
