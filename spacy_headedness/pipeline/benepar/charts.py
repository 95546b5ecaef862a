"""benepar's lists of labelled spans, as our trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from spacy.tokens import Doc, Span

from ...errors import HeadednessError
from ...trees.arcs import ROOT_RELATION, UNKNOWN_RELATION
from ...trees.labels import escape, is_invisible
from ..storage import BENEPAR_KEY, Parse


def chart_to_brackets(
    starts: Iterable[int],
    ends: Iterable[int],
    labels: Iterable[int],
    chains: Mapping[int, Sequence[str]],
    leaves: Sequence[str],
) -> str:
    """Spans come in preorder, each with a unary chain. An empty leaf is left out."""
    is_rooted = None
    before, after = [""] * len(leaves), [0] * len(leaves)
    for start, end, label in zip(starts, ends, labels, strict=True):
        while start < end and not leaves[start]:
            start += 1
        while start < end and not leaves[end - 1]:
            end -= 1
        if start < end:
            before[start] += "".join(f"({escape(name)} " for name in chains[label])
            after[end - 1] += len(chains[label])
            is_rooted = bool(chains[label]) if is_rooted is None else is_rooted
    parts = zip(before, leaves, after, strict=True)
    text = " ".join(opening + leaf + ")" * closing for opening, leaf, closing in parts if leaf)
    return text if is_rooted or not text else f"(TOP {text})"


def leaves_of(sentence: Span, tags: Sequence[str] | None = None) -> list[str]:
    """A leaf for each token, and an empty one for each that is invisible."""
    leaves = []
    for token, tag in zip(sentence, tags or [token.tag_ for token in sentence], strict=True):
        if not tag and not is_invisible(token.text):
            raise HeadednessError(
                f"Token {token.i} ({token.text!r}) has no tag, and heads depend on tags. Add a "
                "tagger before the parser, or use a benepar model that predicts tags and leave "
                "disable_tagger off."
            )
        leaves.append("" if is_invisible(token.text) else f"({escape(tag)} {escape(token.text)})")
    return leaves


def make_parse(sentence: Span, leaves: Sequence[str], tree: str) -> Parse:
    return Parse(sentence.start, sentence.end, tree, [i for i, x in enumerate(leaves) if not x])


def flat_parse(sentence: Span) -> Parse:
    """Stand in for a parse, so that anchors and dependencies stay defined."""
    leaves = leaves_of(sentence, [token.tag_ or "XX" for token in sentence])
    first, *rest = filter(None, leaves)
    return replace(
        make_parse(sentence, leaves, f"(X {first.replace(' ', '=H ')}{''.join(rest)})"),
        is_parsed=False,
        governors=[0] + [1] * len(rest),
        relations=[ROOT_RELATION] + [UNKNOWN_RELATION] * len(rest),
    )


def parses_from_benepar(doc: Doc) -> list[Parse]:
    """Read what benepar's own pipe left on the Doc."""
    data = doc.user_data[BENEPAR_KEY]
    if data.token_offsets != [token.idx for token in doc]:
        raise HeadednessError(
            "The Doc was retokenized after benepar parsed it. Retokenize before the parser runs."
        )
    chains, parses, start = dict(enumerate(data.label_vocab)), [], 0
    bounds = [*data.loc_to_constituent.tolist(), len(data.starts)]
    while start < len(doc):
        end = int(data.ends[bounds[start]])
        spans, sentence = slice(bounds[start], bounds[end]), doc[start:end]
        starts, ends = data.starts[spans] - start, data.ends[spans] - start
        leaves = leaves_of(sentence)
        tree = chart_to_brackets(starts, ends, data.labels[spans], chains, leaves)
        parses.append(make_parse(sentence, leaves, tree))
        start = end
    return parses
