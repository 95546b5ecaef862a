"""The card that ships beside en_mini."""

from pathlib import Path

from spacy.language import Language

from spacy_headedness.cli.reports import Row, markdown_table
from spacy_headedness.files.output import write_text
from spacy_headedness.formats.reading import ReadOptions, read_forest
from spacy_headedness.formats.splits import Split
from spacy_headedness.gold.gold import Gold
from spacy_headedness.scoring.bracket_scores import count_brackets
from spacy_headedness.trees.forest import Forest

from ..corpora import OpenCorpora
from ..text_pipeline import parse_words, tag_accuracy, text_pipeline
from .corpus import in_our_labels

_CARD = """\
<!-- SPDX-License-Identifier: CC-BY-SA-4.0 -->
# en_mini

An English constituency parser and tagger. It is a benepar model, exported with `--int8`,
and with GUM's training split as `--sample`.

- **Labels.** Those of the revised Penn Treebank, without function tags, empty elements or `NML`.
- **Encoder.** The lower six layers of `sentence-transformers/all-MiniLM-L12-v2` (Apache-2.0),
  with five eighths of their feed-forward units. It is uncased, so its tokenizer puts a mark
  before each word with a capital.
- **Teacher.** It is distilled from a parser on the encoder of spaCy's `en_core_web_trf` (MIT),
  which learned from OntoNotes, and whose top four layers were tuned on the trees below. It
  copies that parser's scores and word vectors.
- **Licence.** CC BY-SA 4.0, because it learned from EWT. Some of GUM's texts are under
  CC BY-NC-SA, for non-commercial use. The model holds weights, and no running text.
- **Rebuilding.** `spacy project run en-mini` takes several hours on one core, and is faster on
  a processor with bfloat16. It gives other weights than those of release 0.3.0, which learned from
  an earlier teacher for their first 6,000 steps. Their other 7,500 steps multiplied matrices in
  8 bits to save time, which the workflow does not do.

| Data | Made by | Used for | Licence |
|---|---|---|---|
| [GUM](https://gucorpling.org/gum/) 11.1, train | Amir Zeldes and the GUM annotators | \
Tags, dependencies, and trees that are a parser's output | CC BY 4.0; the texts vary |
| MASC, without the Wall Street Journal | The American National Corpus and its annotators | \
Trees and tags; more of its text, model-labelled | Any use |
| [CRAFT](https://github.com/UCDenver-ccp/CRAFT) 5.0.2, a sample of train | The CRAFT annotators \
| Trees and tags | CC BY 3.0 |
| [EWT](https://github.com/UniversalDependencies/UD_English-EWT) 2.16, train | The EWT \
annotators | Tags; model-labelled trees that lean towards its dependencies | CC BY-SA 4.0 |
| State of the Union addresses, a sample | Collected by NLTK | Text, model-labelled | Public \
domain |

The trees were mended where they depart from Penn's guidelines: a wh-word that is a subject is a
`WHNP`, *$2 billion* is a `QP`, an interjection is an `INTJ`, a particle is a `PRT`, and the
preposition *to* is `IN`. A fifth of the training text is rewritten from these sentences by rules:
headlines, questions, fragments, fronted phrases without commas, speech without punctuation, and
recipes, tickets and notes without articles.

## Scores

From the corpus's tokens and sentences, with the parser's own tags. F1 is EVALB's, which leaves
out punctuation. The first column compares with the trees as published, so each `NML` counts as
missed. For the other columns, the gold trees are mended like the training trees, and lose `NML`
and CRAFT's layout labels. A citation such as `[3]` is a stray mark here, so the treebank's phrase
for it counts as missed. The dependencies behind the parser are scored on
[the card of `en_ud`](en_ud.md#scores).

WSJ is files 160 to 199 of the Penn Treebank's sample. Nothing was trained or chosen on them, but
the teacher's encoder has seen that newspaper in OntoNotes.

"""


def write_card(model: Path, corpora: OpenCorpora) -> list[Row]:
    nlp = text_pipeline(model)
    parts = [("GUM", "dev"), ("GUM", "test"), ("CRAFT", "test")]
    golds = {f"{title} {part}": corpora.gold(title.lower(), part) for title, part in parts}
    splits = (ReadOptions(split=Split.named(f"wsj-sample:{part}")) for part in ("dev", "test"))
    wsj = [read_forest([corpora.path("nltk/treebank.zip")], split) for split in splits]
    golds["WSJ"] = Gold(Forest.join(wsj))
    rows = [_scores(nlp, title, gold) for title, gold in golds.items()]
    write_text(model.with_suffix(".md"), _CARD + markdown_table(rows))
    return rows


def _scores(nlp: Language, title: str, gold: Gold) -> Row:
    found = parse_words(nlp, gold.bare.words_by_tree())
    trees = in_our_labels(gold.bare)
    return {
        "data": title,
        "F1 as published": count_brackets(gold.bare, found.trees, keep_punctuation=False).f1,
        "F1": count_brackets(trees, found.trees, keep_punctuation=False).f1,
        "F1 with punctuation": count_brackets(trees, found.trees).f1,
        "tags": tag_accuracy(Gold(trees), found),
    }
