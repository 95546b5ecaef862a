"""`TreeMatcher`: patterns over the trees of Docs."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..containers.tree import Tree
from ..errors import HeadednessError, HeadednessWarning
from ..search.heads import FinderOrName, LazyHeads, choose_heads
from ..search.pattern import (
    STAR_MATCHED_NOTHING,
    Named,
    Search,
    TreeMatch,
    TreePattern,
    with_doc_wrappers,
)
from ..trees.arrays import Ints
from .doc.index import DocTrees, trees_in


@dataclass(frozen=True)
class SpanMatch:
    """A matching node, and the nodes that the pattern names."""

    span: Span
    _named: dict[str, Span | None]
    _match: TreeMatch = field(repr=False)

    @property
    def tree(self) -> Tree:
        return self._match.tree

    def __getitem__(self, name: str) -> Span | None:
        """The node with this name. It is None if its part did not match, or it has no words."""
        return self._named[name]


class TreeMatcher:
    """Find the phrases and words of a parsed Doc that match patterns in Tregex's language.

    finder: Whose heads `<#` and its kin follow. `"collins"` gives Tregex's, and `"own"` the
        Doc's. If the Doc has heads, a pattern with `#` needs a finder.
    """

    def __init__(self, vocab: Vocab, finder: FinderOrName = None):
        self.vocab = vocab
        self.finder = choose_heads(finder)
        self._patterns: dict[str, list[TreePattern]] = {}
        self._warnings_given: set[str] = set()

    def __len__(self) -> int:
        return len(self._patterns)

    def __contains__(self, key: str) -> bool:
        return key in self._patterns

    def add(self, key: str, patterns: Iterable[str]) -> None:
        """Add to the key's patterns. A node that several of them match is given once."""
        if isinstance(patterns, str):
            raise HeadednessError(f"Give a list of patterns: matcher.add({key!r}, [{patterns!r}]).")
        added = [TreePattern(text, self.finder) for text in patterns]
        self.vocab.strings.add(key)
        self._patterns.setdefault(key, []).extend(added)

    def remove(self, key: str) -> None:
        if self._patterns.pop(key, None) is None:
            raise HeadednessError(f"The matcher has no key {key!r} to remove.")

    def __call__(self, tokens: Doc | Span) -> list[Span]:
        """A Span for each matching node, labelled with its key, in the order of the brackets."""
        return [match.span for match in self.finditer(tokens)]

    def finditer(self, tokens: Doc | Span) -> Iterator[SpanMatch]:
        """Yield the same matches, with their named nodes. The loop may merge each as it comes."""
        if not isinstance(tokens, Doc | Span):
            raise HeadednessError("Give the matcher a Doc or a Span: matcher(nlp(text)).")
        if not len(tokens):
            return
        trees = trees_in(tokens)
        first, end = trees.words_in(tokens[:])
        if first == end:
            return
        # Only the sentences of these tokens, so that a loop over a long Doc stays linear.
        roots, starts = trees.remember(_roots_and_first_words)
        touched = slice(starts.searchsorted(first, "right") - 1, starts.searchsorted(end))
        sentences = with_doc_wrappers(trees.headed.parts(roots[touched]))
        search = Search(LazyHeads(sentences, self.finder, self._warnings_given))
        origin = search.nodes.origin

        def words_under(node: int) -> range:
            words, offset = sentences.word_range(origin[node]), int(starts[touched.start])
            return range(offset + words.start, offset + words.stop)

        def span_of(node: int | None, label: str) -> Span | None:
            words = None if node is None else words_under(node)
            return trees.span_of_words(words.start, words.stop, label) if words else None

        found = []
        for node, key, pattern, named in self._matches(search):
            words = words_under(node)
            if first <= words.start < words.stop <= end:
                span = trees.span_of_words(words.start, words.stop, key)
                spans = {name: span_of(each, name) for name, each in named.items()}
                found.append((span, spans, search.as_trees(pattern, node, named)))
        for span, spans, match in found:
            current = {
                name: None if x is None else _as_tokenized_now(x) for name, x in spans.items()
            }
            yield SpanMatch(_as_tokenized_now(span), current, match)

    def _matches(self, search: Search) -> list[tuple[int, str, TreePattern, Named]]:
        found: dict[tuple[int, str], tuple[int, str, TreePattern, Named]] = {}
        for key, patterns in self._patterns.items():
            # Each name of a key can be asked for, whichever of its patterns matched.
            unnamed: Named = {name: None for pattern in patterns for name in pattern.names}
            for pattern in patterns:
                matches = list(search.matches(pattern))
                for node, named in matches:
                    found.setdefault((node, key), (node, key, pattern, unnamed | named))
                if pattern.asks_for_star and not matches:
                    warnings.warn(STAR_MATCHED_NOTHING, HeadednessWarning, stacklevel=2)
        return sorted(found.values(), key=lambda match: match[0])


def _as_tokenized_now(span: Span) -> Span:
    """Find a span again by its characters, which stay in place when the caller retokenizes."""
    current = span.doc.char_span(span.start_char, span.end_char, span.label)
    if current is None:
        raise HeadednessError(
            "The Doc was retokenized across the edge of a later match. Collect the matches "
            "first, and merge those that do not overlap: spacy.util.filter_spans(matcher(doc))."
        )
    return current


def _roots_and_first_words(trees: DocTrees) -> tuple[Ints, Ints]:
    roots = trees.annotated.forest.shape.roots
    return roots, trees.annotated.word_start[roots]
