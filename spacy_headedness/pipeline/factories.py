"""The pipes' factories. spaCy imports this for every pipeline, so all else comes later."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from spacy.language import Language
from thinc.api import Model

from ..errors import HeadednessError, needs_extra

_Factory = TypeVar("_Factory", bound=Callable[..., Any])

_TREES = "doc._.constituent_spans"
"""Stands for a Doc's trees in `nlp.analyze_pipes`: it needs a parse, but no heads."""
_HEADS = ["doc._.headed_trees", "doc._.dependencies", "span._.head_token"]


def _factory(name: str, **meta: Any) -> Callable[[_Factory], _Factory]:
    """As `Language.factory`, but a component of the user's with this name stays."""

    def register(make: _Factory) -> _Factory:
        if not Language.has_factory(name):
            Language.factory(name, func=make, **meta)
        return make

    return register


@_factory(
    "constituent_heads",
    default_config={
        "finder": None,
        "label_map": None,
        "scheme": None,
        "model": None,
        "converter": None,
        "set_dependencies": False,
        "overwrite": True,
        "scorer": {"@scorers": "spacy_headedness.heads_scorer.v1"},
    },
    requires=[_TREES],
    assigns=_HEADS,
    default_score_weights={
        "heads_acc": 1.0,
        "heads_acc_all": None,
        "heads_likelihood": None,
        "heads_per_type": None,
    },
)
def make_constituent_heads(
    nlp: Language,
    name: str,
    finder: str | None,
    label_map: str | None,
    scheme: str | None,
    model: Model | None,  # type: ignore[type-arg]
    converter: Model | None,  # type: ignore[type-arg]
    set_dependencies: bool,
    overwrite: bool,
    scorer: Callable | None,  # type: ignore[type-arg]
) -> Any:
    from .constituent_heads import ConstituentHeads
    from .heads_model import FinderSettings

    _describe_for_analysis(nlp, set_dependencies)
    return ConstituentHeads(
        nlp.vocab,
        FinderSettings(nlp.lang, finder, label_map, model, converter, scheme),
        name,
        set_dependencies=set_dependencies,
        overwrite=overwrite,
        scorer=scorer,
    )


@_factory(
    "constituency_parser",
    default_config={"model": None, "subbatch_max_tokens": 1000, "disable_tagger": False},
    assigns=["token.tag", _TREES],
)
def make_constituency_parser(
    nlp: Language, name: str, model: str | None, subbatch_max_tokens: int, disable_tagger: bool
) -> Any:
    from ..parsing.parser_loading import check_language
    from .constituency_parser import ConstituencyParser

    check_language(model or "", nlp.lang)
    return ConstituencyParser(
        model,
        name,
        subbatch_max_tokens=subbatch_max_tokens,
        disable_tagger=disable_tagger,
    )


@_factory("ud_morphology", requires=["token.tag"], assigns=["token.lemma", "token.morph"])
def make_ud_morphology(nlp: Language, name: str) -> Any:
    from .ud_morphology import UdMorphology

    if nlp.lang not in ("en", "xx"):
        raise HeadednessError(
            f"ud_morphology knows only English, and this pipeline is {nlp.lang!r}."
        )
    return UdMorphology(name)


def make_benepar(
    nlp: Language, name: str, model: str, subbatch_max_tokens: int, disable_tagger: bool
) -> Any:
    """benepar has no entry point, so this stands in until the package is imported."""
    with needs_extra("benepar"):
        from benepar import BeneparComponent

    return BeneparComponent(model, subbatch_max_tokens, disable_tagger)


if "benepar" not in sys.modules and not Language.has_factory("benepar"):
    Language.factory(
        "benepar",
        default_config={"subbatch_max_tokens": 500, "disable_tagger": False},
        func=make_benepar,
    )


def _describe_for_analysis(nlp: Language, set_dependencies: bool) -> None:
    """spaCy describes factories and not pipes, but each pipe keeps what held when it was made."""
    on_tokens = ["token.head", "token.dep", "token.pos"] if set_dependencies else []
    meta = replace(Language.get_factory_meta("constituent_heads"), assigns=_HEADS + on_tokens)
    Language.set_factory_meta("constituent_heads", meta)
    for name, factory in nlp.pipe_factories.items():
        if factory == "benepar":  # It declares nothing, but makes the trees that we require.
            nlp.get_pipe_meta(name).assigns = [_TREES]
