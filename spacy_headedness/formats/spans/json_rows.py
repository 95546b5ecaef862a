"""JSON Lines, as Prodigy, doccano, Label Studio, spaCy and the coreference systems write them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from ...errors import HeadednessError
from ...files.encodings import without_surrogates
from ..cutting import cut_trees
from ..offsets import join_words
from .exact_json import load_json
from .label_studio import find_text, results_as_spans, short_export_fields
from .offset_counts import settle_offsets
from .passage import (
    CHARACTER_FIELDS,
    TOKEN_FIELDS,
    Fields,
    Offsets,
    Passage,
    is_offset_pair,
    keep_as_given,
    offsets_in,
    to_integer,
)

SPAN_FIELDS = ("entities", "ents", "label", "labels", "annotations")
"""Where other tools keep their spans. Some use the same names for classes of the whole text."""
CLUSTER_FIELDS = ("clusters", "predicted_clusters")

_WIDEST_GAP = 1000
_SEGMENT_MARKS = ("[CLS]", "[SEP]")


def read_json_rows(
    rows: Iterable[tuple[int, str]], source: str, offsets: Offsets | None = None
) -> Iterator[Passage]:
    """Take each row's line number and JSON. Without `offsets`, the file must show its count."""
    return settle_offsets(
        _read_row(Passage(source, x, len(row), offsets=offsets), row) for x, row in rows
    )


def _read_row(passage: Passage, content: str) -> Passage:
    with passage.noting_faults():
        passage.fields = row = _row_object(load_json(content, passage.line))
        given = row.get("spans")
        passage.set_spans(_gather_spans(row))
        if passage.spans:
            _read_text(row, passage)
            if passage.spans is not given and not passage.has_own_text:
                _refuse_unclear_offsets(passage.spans)
    return passage


def _row_object(row: Any) -> Fields:
    match row:
        case dict():
            return row
        case [str(text), dict(annotations)] if "text" not in annotations:
            return {"text": text, **annotations}  # The training data of spaCy 2.
    raise HeadednessError("not a JSON object. Write one a line, with no [ ] around them.")


def _gather_spans(row: Fields) -> list[Any]:
    """Make the row's `spans` a list of objects, whatever field and form its spans came in."""
    given = row.get("spans")
    if not isinstance(given, list | dict | None):
        raise HeadednessError("'spans' must be a list.")
    if isinstance(given, list) and given:
        if not any(isinstance(span, list) for span in given):
            return given
        spans = [_span_object(span) for span in given]
    else:
        names = dict.fromkeys([*SPAN_FIELDS, *short_export_fields(row)])
        groups = [(name, row.get(name)) for name in names]
        groups += given.items() if given else ()  # As `Doc.to_json` has them.
        spans = [
            _span_object(span, group=name)
            for name, group in groups
            if isinstance(group, list) and any(map(_has_offsets, group))
            for span in group
        ]
        spans += results_as_spans(row)
        spans += [span for name in CLUSTER_FIELDS for span in _cluster_mentions(row, name)]
    if spans:
        if given:
            keep_as_given(row, "spans")
        row["spans"] = spans
    return spans


def _refuse_unclear_offsets(spans: list[Any]) -> None:
    """Beside tokens alone, other tools count tokens, some with the last one and some without."""
    if any(isinstance(x, dict) and "start" in x and "token_start" not in x for x in spans):
        raise HeadednessError(
            "the row has no 'text', so its offsets may count characters or tokens. Give it a "
            "'text', or give each span its first and last token as 'token_start' and 'token_end'."
        )


def _has_offsets(span: Any) -> bool:
    if isinstance(span, dict):
        return any(first in span for first, _ in (*CHARACTER_FIELDS, TOKEN_FIELDS))
    return isinstance(span, list) and is_offset_pair(span[:2])


def _span_object(span: Any, **more: str) -> Any:
    """Make a copy, so that the field which the span came from stays as it was."""
    if isinstance(span, list):
        span = dict(zip(("start", "end", "label"), span, strict=False))
    return more | span if isinstance(span, dict) else span


def _cluster_mentions(row: Fields, name: str) -> Iterator[Fields]:
    """Mentions count tokens, or in a row without any, as fastcoref's are, characters."""
    clusters = row.get(name)
    if not isinstance(clusters, list) or not any(isinstance(x, list) for x in clusters):
        return
    names = TOKEN_FIELDS if _given_tokens(row) else CHARACTER_FIELDS[0]
    word_of = _subtoken_map(row)
    for number, cluster in enumerate(clusters):
        if not isinstance(cluster, list) or not all(map(is_offset_pair, cluster)):
            problem = f"cluster {number} of {name!r} is not a list of [first, last] pairs."
            raise HeadednessError(f"{problem} Count the tokens over the whole document.")
        for mention in cluster:
            edges = list(map(to_integer, mention))
            if word_of:
                if not 0 <= edges[0] <= edges[1] < len(word_of):
                    raise HeadednessError(f"the mention {edges} is not in 'subtoken_map'. Mend it.")
                edges = [word_of[edge] for edge in edges]
            yield {"group": name, "cluster": number, **dict(zip(names, edges, strict=True))}


def _read_text(row: Fields, passage: Passage) -> None:
    """Give the passage what the row has of text, tokens, sentences and trees."""
    text = find_text(row, passage.spans) or row.get("text")
    if text is None and isinstance(row.get("data"), str) and not _given_tokens(row):
        text = None if row.get("trees") else row["data"]  # Some releases of doccano.
    if not isinstance(text, str | None):
        raise HeadednessError("'text' must be a string.")
    passage.text, passage.has_own_text = text or "", text is not None
    passage.trees = _cut_trees(row.get("trees") or [])
    if tokens := _given_tokens(row):
        _read_tokens(_join_subwords(row) if _subtoken_map(row) else tokens, passage)
    elif text is None and not passage.trees:
        raise HeadednessError("the row has no 'text', 'tokens' or 'trees'. Give it one.")
    # These are the `sents` of `Doc.to_json`. A field of that name in another form is the user's.
    if isinstance(sents := row.get("sents"), list):
        starts = [x["start"] for x in sents if isinstance(x, dict) and type(x.get("start")) is int]
        passage.sentence_starts = sorted(starts) or passage.sentence_starts


def _given_tokens(row: Fields) -> Any:
    sentences = row.get("sentences")
    # Beside a text and spans of characters, `sentences` may be anything of the user's own.
    is_own = ("text" in row or "trees" in row) and not any(name in row for name in CLUSTER_FIELDS)
    return row.get("tokens") or (sentences if _is_nested(sentences) and not is_own else None)


def _is_nested(tokens: Any) -> bool:
    return isinstance(tokens, list) and all(isinstance(sentence, list) for sentence in tokens)


def _read_tokens(given: Any, passage: Passage) -> None:
    """Tokens are strings, or objects as Prodigy and `Doc.to_json` write them."""
    if not isinstance(given, list):
        raise HeadednessError("'tokens' must be a list.")
    tokens = list(chain.from_iterable(given)) if _is_nested(given) else given
    objects = [token for token in tokens if isinstance(token, dict)]
    stated = [found for token in objects if (found := offsets_in(token, "start", "end"))]
    is_stated = len(stated) == len(tokens)
    words: list[Any] = [x.get("text") if isinstance(x, dict) else x for x in tokens]
    if is_stated and passage.has_own_text:
        edges = [0, *chain.from_iterable(stated), len(passage.text)]
        if edges != sorted(edges):
            raise HeadednessError("the tokens overlap, or leave the text. Mend their offsets.")
        # No browser writes the offsets of tokens.
        passage.tokens, passage.offsets = stated, passage.offsets or Offsets.CHARACTERS
    elif not all(isinstance(word, str) for word in words):
        raise HeadednessError("each token must be a string, or an object with a 'text'.")
    elif passage.has_own_text:
        passage.set_words(words)
    else:
        gaps = [int(bool(x.get("ws", True))) if isinstance(x, dict) else 1 for x in tokens[:-1]]
        if is_stated:
            gaps = [min(max(b[0] - a[1], 0), _WIDEST_GAP) for a, b in pairwise(stated)]
        passage.text, passage.tokens = join_words(words, [*gaps, 0][: len(words)])
    passage.has_own_tokens = True
    if _is_nested(given):
        firsts = accumulate(map(len, given), initial=0)
        passage.sentence_starts = [passage.tokens[i][0] for i in firsts if i < len(tokens)]


def _subtoken_map(row: Fields) -> list[int]:
    """Give the word of each subword, for systems built on BERT, whose `sentences` hold those."""
    word_of = row.get("subtoken_map") if _is_nested(row.get("sentences")) else None
    if word_of is None:
        return []
    count = sum(map(len, row["sentences"]))
    is_whole = isinstance(word_of, list) and len(word_of) == count
    if not is_whole or not all(type(word) is int and 0 <= word < 2 * count for word in word_of):
        raise HeadednessError("'subtoken_map' needs a word's number for each item of 'sentences'.")
    return list(word_of)


def _join_subwords(row: Fields) -> list[list[Any]]:
    """Give the words of each sentence. Such a row's `sentences` are segments of several."""
    word_of = _subtoken_map(row)
    subwords = list(map(str, chain.from_iterable(row["sentences"])))
    sentence_of = row.get("sentence_map")
    if not isinstance(sentence_of, list) or len(sentence_of) != len(subwords):
        raise HeadednessError("'sentence_map' needs a number for each item of 'sentences'.")
    words = [""] * (max(word_of) + 1)
    firsts, latest = {0}, None
    for subword, word, sentence in zip(subwords, word_of, sentence_of, strict=True):
        if subword not in _SEGMENT_MARKS:
            words[word] += subword.removeprefix("##")
            if sentence != latest:
                firsts.add(word)
            latest = sentence
    if isinstance(row.get("tokens"), list):  # Some keep the words as they were written, too.
        words = row["tokens"]
    return [words[start:end] for start, end in pairwise([*sorted(firsts), len(words)])]


def _cut_trees(given: Any) -> list[str]:
    """Cut out the brackets of each tree. A row has them in one string, or in a list of strings."""
    texts = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise HeadednessError("'trees' must be a string of brackets, or a list of such strings.")
    trees: list[str] = []
    for text in texts:
        count = len(trees)
        for _, _, tree in cut_trees([without_surrogates(text)], ""):
            if isinstance(tree, HeadednessError):
                raise HeadednessError(f"in 'trees', {tree.problem}")
            trees.append(tree)
        if len(trees) == count:
            raise HeadednessError(f"{text[:40]!r} in 'trees' is no tree. Give brackets.")
    return trees
