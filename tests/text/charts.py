from spacy_headedness import Tree
from spacy_headedness.parsing.charts import Chart


def chart_of(brackets):
    """What a parser might have said, so that no test depends on a model's guess."""
    nodes = list(Tree.from_brackets(brackets).subtrees())
    phrases = [(x.start, x.end, x.label) for x in nodes if x.word is None]
    return Chart(phrases, [x.label for x in nodes if x.word is not None])
