"""The card of the bundled `en_ud`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy_headedness.cli.reports import Row, markdown_table
from spacy_headedness.files.output import write_text
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.finders.finder import Finder, find_bare_heads
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.gold.gold import Gold

from ..text_pipeline import arc_scores, parse_words, text_pipeline
from .names import two_word_names

_SCORES = {
    "heads_acc": "heads",
    "percolated_uas": "UAS, percolated",
    "dep_uas": "UAS",
    "dep_las": "LAS",
}
_TEXT = """\
<!-- SPDX-License-Identifier: CC-BY-SA-4.0 -->
# en_ud

- **Convention.** Universal Dependencies: content words head. A noun heads its prepositional \
phrase, a main verb its auxiliaries, a predicate its copula, and the first conjunct the others. \
A person's name is headed by its first word after any title, and that of a place or a firm by \
its last. Foreign names such as *San Diego* go like a person's.
- **Input.** Penn Treebank labels and tags, and words. Function tags are not read.
- **Teacher.** A dependency parser on the encoder of spaCy's `en_core_web_trf` (MIT), tuned on \
GUM and EWT, labelled nearly a million more words for it.
- **Licence.** CC BY-SA 4.0, since it learned from EWT. Credit the sources below when you pass \
it on. The model holds weights and lists of words, and no running text.
- **Rebuilding.** `spacy project run en-mini`, then `en-ud`. `en-words` builds the word vectors. \
The released weights learned from the `en_mini` and the teacher of release 0.2.0. A rebuild \
with the current ones scores about 0.3 LAS lower on GUM dev.

## Data

| Source | Gave | Licence |
| --- | --- | --- |
| The training split of [GUM](https://gucorpling.org/gum/) 11.1.0 without Reddit, by Amir \
Zeldes and the GUM annotators at Georgetown University | Their dependencies, and trees that are \
parser output | Annotations CC BY 4.0. The texts vary, and some are CC BY-NC-SA. |
| The training split of [EWT](https://github.com/UniversalDependencies/UD_English-EWT) 2.16, by \
the EWT annotators | Their dependencies, with model-labelled trees | CC BY-SA 4.0 |
| MASC without the Wall Street Journal, by the American National Corpus and its annotators \
| Their trees and more text, with model-labelled dependencies | Any use |
| A sample of the training split of [CRAFT](https://github.com/UCDenver-ccp/CRAFT) 5.0.2, by the \
CRAFT annotators | Their trees, with model-labelled dependencies | CC BY 3.0 |
| State of the Union addresses, collected by NLTK | Text, model-labelled | Public domain |
| Mark Kantrowitz's given names | More names in the training sentences | Any use, with credit |
| The vectors of `en_core_web_lg`, by Explosion | Word vectors, reduced to 48 numbers | CC0 |
| [wordfreq](https://github.com/rspeer/wordfreq), by Robyn Speer | The choice of words that \
have a vector | CC BY-SA 4.0 |

It learned GUM's trees both as they are published and mended as for `en_mini`, and it learned \
GUM and EWT over `en_mini`'s own trees too. Some trees were changed to follow other treebanks, \
with `NML` phrases or with `TO` for every *to*. Where a source heads a place such as *New Haven* \
by its first word, the training data has the last. Patterns add sentences for constructions that \
the treebanks hold too few of. The last steps of training read only GUM, those patterns, and \
the sentences with changed names.

## Scores

From trees, over all tokens. GUM's trees and dependencies are as published, and EWT's trees are \
those of `en_mini`'s teacher. Heads are those of branching phrases, and names are the phrases of \
two `NNP`s. Both count only phrases with a single gold head. GUM heads some places, such as \
*New Zealand*, by their first word, so this model's choice counts as wrong there.

"""
_BEHIND_PARSER = """
From the corpus's tokens and sentences, with the trees and tags of `en_mini`:

"""


def score_row(finder: Finder, gold: Gold) -> Row:
    scores = evaluate_finder(finder, gold)
    return {title: scores[key] for key, title in _SCORES.items()} | {
        "names": len(two_word_names(gold)),
        "names right": _names_right(finder, gold),
    }


def _names_right(finder: Finder, gold: Gold) -> float:
    names, found = two_word_names(gold), find_bare_heads(gold.bare.without_heads(), finder)
    is_right = found.head_child[names] == gold.bare.head_child[names]
    return float(is_right.sum() / max(len(names), 1))


def write_card(model: Path, parser: str, golds: Mapping[str, Gold]) -> Mapping[str, Sequence[Row]]:
    finder = load_finder(model, scheme="ud")
    nlp = text_pipeline(parser, finder=str(model), scheme="ud")
    from_trees = [{"corpus": title, **score_row(finder, gold)} for title, gold in golds.items()]
    from_tokens = [
        {"corpus": title, **arc_scores(gold, parse_words(nlp, gold.bare.words_by_tree()))}
        for title, gold in golds.items()
    ]
    text = _TEXT + markdown_table(from_trees) + _BEHIND_PARSER + markdown_table(from_tokens)
    write_text(model.with_suffix(".md"), text)
    return {"en_ud, from trees": from_trees, "en_ud behind en_mini, from tokens": from_tokens}
