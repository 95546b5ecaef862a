"""Write CoNLL-U."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ..data import DATA
from ..trees.arcs import Arcs
from ..trees.arrays import Strings, intern, string_array
from ..trees.forest import Forest


def header(sentence_id: int, text: str) -> str:
    return f"# sent_id = {sentence_id}\n# text = {text}\n"


def format_conllu(
    bare: Forest,
    arcs: Arcs,
    headers: Sequence[str],
    forms: Sequence[str] | None = None,
    misc: Sequence[str] | None = None,
) -> list[str]:
    """Write each sentence with its comments and its closing blank line."""
    sentences = bare.shape.sentences
    numbers = string_array([str(n) for n in range(sentences.sizes.max(initial=0) + 1)])
    blank = ["_"] * len(arcs.governor)
    columns = zip(
        numbers[sentences.position + 1].tolist(),
        forms or bare.token_words.tolist(),
        blank,
        universal_tags(bare, arcs.relation).tolist(),
        bare.token_tags.tolist(),
        blank,
        numbers[arcs.in_sentences(bare)].tolist(),
        arcs.relation.tolist(),
        blank,
        misc or blank,
        strict=True,
    )
    rows = sentences.split(list(map("\t".join, columns)))
    return [top + "\n".join(lines) + "\n\n" for top, lines in zip(headers, rows, strict=True)]


def universal_tags(bare: Forest, relation: Strings) -> Strings:
    """Each token's UPOS, by its tag and its relation."""
    relations, relation_ids = intern(relation.tolist())
    pairs = bare.label[bare.shape.leaves] * len(relations) + relation_ids
    distinct, ids = np.unique(pairs, return_inverse=True)
    found = [
        _universal_tag(bare.labels[tag], relations[index].partition(":")[0])
        for tag, index in (divmod(pair, len(relations)) for pair in distinct.tolist())
    ]
    return string_array(found)[ids]


@lru_cache(maxsize=1 << 14)
def _universal_tag(tag: str, relation: str) -> str:
    table = _universal_tag_table()
    patterns = [tag, *(tag[:size] + "*" for size in range(min(len(tag), 4), 0, -1))]
    keys = [key for pattern in patterns for key in (f"{pattern}/{relation}", pattern)]
    # A tag such as VBZ has an entry of its own and is refined through its family.
    keys.sort(key=lambda key: not key.endswith(f"/{relation}"))
    return next((table[key] for key in keys if key in table), "X")


@cache
def _universal_tag_table() -> dict[str, str]:
    lines = (DATA / "upos.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("%")]
    return {key: upos for upos, *keys in rows for key in [upos, *keys]}
