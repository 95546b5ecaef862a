"""Arcs on text as people have it: with stray marks, and without stops.

Usage: python benchmarks/messy_text.py CONLLU... [--model M] [--sentences N] [--only PART]

Give it GUM's dev files.
"""

import argparse
import random
import re
import time
import unicodedata
import warnings
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from spacy_headedness.trees.spacing import guess_spaces


class Word(NamedTuple):
    form: str
    upos: str
    head: int
    relation: str


class Gold(NamedTuple):
    text: str
    words: list[Word]


def read_document(path):
    sentences = []
    for block in Path(path).read_text("utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        words = [Word(row[1], row[3], int(row[6]) - 1, row[7]) for row in rows]
        sentences.append(Gold(re.search(r"(?m)^# text = (.*)", block)[1], words))
    return sentences


def pipeline(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser", config={"model": model})
    nlp.add_pipe("constituent_heads", config={"set_dependencies": True})
    return nlp


def doc_of(nlp, words, firsts=None):
    starts = None if firsts is None else [i in firsts for i in range(len(words))]
    return Doc(nlp.vocab, words, guess_spaces(words), sent_starts=starts)


def is_clean(text):
    """One plain sentence, with a stop and without marks of its own."""
    return bool(re.fullmatch(r"[A-Z][A-Za-z\d ,;'’-]{25,}[a-z][.?!]", text))


# Each kind gives the insertions for a sentence, as pairs of an offset and a mark.


def before(*marks):
    return lambda text, pick: [(0, pick(marks))]


def after(*marks):
    return lambda text, pick: [(len(text), pick(marks))]


def behind(pattern, *marks):
    def insert(text, pick):
        ends = [found.end() for found in re.finditer(pattern, text)]
        return [(pick(ends), pick(marks))] if ends else None

    return insert


def around(*pairs, further_words=(0, 0, 1, 2)):
    def insert(text, pick):
        words = list(re.finditer(r"(?<!\S)[A-Za-z]+(?![\w'’-])", text))
        first = pick(range(len(words)))
        last, (opening, closing) = min(first + pick(further_words), len(words) - 1), pick(pairs)
        return [(words[first].start(), opening), (words[last].end(), closing)]

    return insert


WORD = r"(?<=[a-z]{2})(?= )"
LINK = "https://example.org/owls/barn_owl?page=2"
KINDS = {
    "citation after the stop": after("[19]", "[3][4]", "[citation needed]", "[a]", " [7]"),
    "citation after a comma": behind(",(?= )", "[19]", "[2][5]", "[note 1]"),
    "citation after a word": behind(WORD, "[19]", "[1,2]", "[^3]"),
    "footnote": after("¹", "²³", "*", "†"),
    "link": around(("[", f"]({LINK})"), ("[", "](docs/owls.md)"), ("[", "][owls]")),
    "Markdown": around(("**", "**"), ("*", "*"), ("_", "_"), ("~~", "~~")),
    # Several words between backticks are code, and are meant to become a noun phrase.
    "one word of code": around(("`", "`"), further_words=[0]),
    "HTML": around(("<b>", "</b>"), ("<em>", "</em>"), (f'<a href="{LINK}">', "</a>")),
    "address": after(f" {LINK}", " https://t.co/x7Kq2", " ada@example.org", f" ({LINK})"),
    "handle or retweet": before("RT @ada_l: ", "@ada_l ", "@ada @ben22 ", ".@ada "),
    "hashtag": after(" #owls", " #Owls #night", " #owls https://t.co/x7Kq2"),
    "time stamp": before("[00:01:02] ", "00:12:07 ", "(12:30) ", "1:05 ", "[09:15] ADA: "),
    "bullet": before("- ", "* ", "• ", "1. ", "(a) ", "> ", "## ", "- [x] "),
    "emoji at the end": after(" 😍", "🎉🎉", " ❤️", " 👩‍👩‍👧", " 👍🏽", " :)"),
    "emoji inside": behind(WORD, " 😍", " ☀️", " 🇫🇷", "🙂"),
}


def arcs_by_offset(doc, origin):
    """Each word's governor and relation, with words known by an offset in the clean text."""

    def place(token):
        own = (i for i in range(token.idx, token.idx + len(token)) if origin[i] is not None)
        return next((origin[i] for i in own if doc.text[i].isalnum()), None)

    places = list(map(place, doc))
    arcs = zip(places, doc._.dependencies, strict=True)
    return {x: (places[governor], name) for x, (governor, name) in arcs if x is not None}


def with_marks(text, insertions):
    """The text, and each character's offset in the clean text or None."""
    origin = list(range(len(text)))
    for offset, mark in reversed(insertions):
        text = text[:offset] + mark + text[offset:]
        origin[offset:offset] = [None] * len(mark)
    return text, origin


def with_accent(text, pick):
    """An accent on one word, as one character and as two."""
    offset = pick([found.start() for found in re.finditer("[aeiou]", text)])
    decomposed, origin = with_marks(text, [(offset + 1, "\u0301")])
    return unicodedata.normalize("NFC", decomposed), (decomposed, origin)


def plain_sentences(documents, count):
    texts = [x.text for document in documents for x in document if is_clean(x.text)]
    return random.Random(0).sample(texts, min(count, len(texts)))


def stray_marks(nlp, documents, count):
    texts, chance = plain_sentences(documents, count), random.Random(0)
    cases = {
        kind: [(x, with_marks(x, found)) for x in texts if (found := insert(x, chance.choice))]
        for kind, insert in KINDS.items()
    }
    cases["decomposed accent"] = [with_accent(text, chance.choice) for text in texts]
    clean = list({text for pairs in cases.values() for text, _ in pairs})
    wanted = {doc.text: arcs_by_offset(doc, range(len(doc.text))) for doc in nlp.pipe(clean)}
    for kind, pairs in cases.items():
        docs = nlp.pipe(marked for _, (marked, _) in pairs)
        same = [
            arcs_by_offset(doc, origin) == wanted[text]
            for doc, (text, (_, origin)) in zip(docs, pairs, strict=True)
        ]
        print(f"{kind}: {sum(same) / len(same):.1%} of {len(same)} sentences keep every arc")


# The other side: what looks like a mark takes the place of a word that the sentence needs.


def nouns(doc):
    """Subjects, objects and the objects of prepositions, alone and with the words before them."""
    for token in doc:
        if token.tag_.startswith("NN") and token.dep_ in NEEDED and token.is_alpha:
            if token.dep_ in ("obl", "nmod") and "case" not in {x.dep_ for x in token.lefts}:
                continue
            end = max([token.i, *(x.i for x in token.rights if x.dep_ == "flat")]) + 1
            for parts in (["compound"], ["compound", "amod", "det", "nummod", "nmod:poss"]):
                starts = (x.left_edge.i for x in token.lefts if x.dep_ in parts)
                yield token, doc[min(starts, default=token.i) : end]


def numbers(doc):
    for token in doc[1:]:
        if token.tag_ == "CD" and token.dep_ in NEEDED and token.nbor(-1).dep_ == "case":
            yield token, doc[token.i : token.i + 1]


NEEDED = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "nmod")
IN_PLACE_OF = {
    "handle": (nouns, ["@ada_l", "@NASA", "@united", "@Ben22", "@owls@birds.example"]),
    "hashtag": (nouns, ["#owls", "#OwlWatch", "#Paris2024"]),
    "address": (nouns, [LINK, "www.example.org", "ada@example.org", "https://t.co/x7Kq2"]),
    "inline code": (
        nouns,
        ["`git status`", "`make -j 4 all`", "`f(x, y=2)`", "`--dry-run`", "`import os as o`"],
    ),
    "time": (numbers, ["10:15:00", "09:30", "0:42", "23:59:59.5", "00:01:30"]),
}


def role_of(doc, start, end):
    """The arcs that lead out of these characters, except for those of punctuation."""
    inside = [x for x in doc if start <= x.idx < end]
    return [(x.dep_, x.head.idx) for x in inside if x.head not in inside and x.dep_ != "punct"]


def needed_words(nlp, documents, count):
    """One in five sentences loses its stop, as in a post, so that some end in the mark."""
    chance, docs = random.Random(0), list(nlp.pipe(plain_sentences(documents, 5 * count)))
    for kind, (places_in, marks) in IN_PLACE_OF.items():
        cases = [(*place, mark) for doc in docs for place in places_in(doc) for mark in marks]
        kept = []
        for word, span, mark in chance.sample(cases, min(count, len(cases))):
            text, start = word.doc.text, span.start_char
            rest = text[span.end_char : -1 if chance.random() < 0.2 else None]
            governor = word.head.idx + (len(mark) - len(span.text)) * (word.head.i > word.i)
            found = role_of(nlp(text[:start] + mark + rest), start, start + len(mark))
            kept.append(found == [(word.dep_, governor)])
        if kept:
            print(f"{kind}: {sum(kept) / len(kept):.1%} of {len(kept)} keep the role of the word")


def unpunctuated(document):
    """The words in lower case, the first word of each sentence, and the arcs but the roots'."""
    words, firsts, arcs = [], set(), {}
    for sentence in document:
        kept = [i for i, word in enumerate(sentence.words) if word.upos != "PUNCT"]
        place = {i: len(words) + number for number, i in enumerate(kept)}
        firsts.add(len(words))
        words += [sentence.words[i].form.lower() for i in kept]
        heads = {i: sentence.words[i].head for i in kept}
        arcs |= {place[i]: place[head] for i, head in heads.items() if head in place}
    return words, firsts, arcs


def share_of_arcs(nlp, texts, firsts_of):
    docs = nlp.pipe(doc_of(nlp, words, firsts_of(words, firsts)) for words, firsts, _ in texts)
    right = [
        found[word].governor == head
        for found, (_, _, arcs) in zip((doc._.dependencies for doc in docs), texts, strict=True)
        for word, head in arcs.items()
    ]
    return sum(right) / len(right)


def run_on(nlp, documents):
    texts = list(map(unpunctuated, documents))
    ours = share_of_arcs(nlp, texts, lambda words, firsts: None)
    blind = share_of_arcs(nlp, texts, lambda words, firsts: range(0, len(words), 30))
    true = share_of_arcs(nlp, texts, lambda words, firsts: firsts)
    print(
        f"run-on text: {ours:.1%} of the arcs inside sentences, against {blind:.1%} for blind "
        f"pieces of 30 words and {true:.1%} for the true sentences: "
        f"{(ours - blind) / (true - blind):.0%} of the distance"
    )


def clean_text(nlp, documents):
    """With the treebank's tokens and sentences. Those that cite by number are counted apart."""
    sentences = [x for document in documents for x in document]
    docs = [doc_of(nlp, [word.form for word in x.words], {0}) for x in sentences]
    start = time.process_time()
    docs = list(nlp.pipe(docs))
    rate = sum(map(len, docs)) / (time.process_time() - start)
    for name, cites in [("without citations", False), ("with citations", True)]:
        pairs = [
            (governor == (word.head if word.head >= 0 else i), relation.lower(), word.relation)
            for doc, gold in zip(docs, sentences, strict=True)
            if bool(re.search(r"\[\d", gold.text)) is cites
            for i, (word, (governor, relation)) in enumerate(
                zip(gold.words, doc._.dependencies, strict=True)
            )
        ]
        attached = [found.split(":")[0] == gold.split(":")[0] for ok, found, gold in pairs if ok]
        uas, las = (x / max(len(pairs), 1) for x in (len(attached), sum(attached)))
        print(f"sentences {name}: UAS {uas:.2%}, LAS {las:.2%} on {len(pairs):,} tokens")
    print(f"{rate:,.0f} tokens per CPU second")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+")
    options.add_argument("--model", default="en_mini")
    options.add_argument("--sentences", type=int, default=300, help="For each kind of mark.")
    options.add_argument("--only", choices=["marks", "words", "run-on", "clean"])
    given = options.parse_args()
    nlp, documents = pipeline(given.model), list(map(read_document, given.files))
    nlp("Load the models.")
    if given.only in (None, "marks"):
        stray_marks(nlp, documents, given.sentences)
    if given.only in (None, "words"):
        needed_words(nlp, documents, given.sentences)
    if given.only in (None, "run-on"):
        run_on(nlp, documents)
    if given.only in (None, "clean"):
        clean_text(nlp, documents)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
