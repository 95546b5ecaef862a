"""The English pipeline that `spacy.load("spacy_headedness")` gives."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from spacy.language import Language
from spacy.util import dict_to_dot, load_config_from_str, load_model_from_config

_CONFIG = """
[nlp]
lang = "en"
pipeline = ["constituency_parser", "constituent_heads", "ud_morphology"]

[nlp.tokenizer]
@tokenizers = "spacy_headedness.Tokenizer.v1"

[components]

[components.constituency_parser]
factory = "constituency_parser"

[components.constituent_heads]
factory = "constituent_heads"
set_dependencies = true

[components.ud_morphology]
factory = "ud_morphology"
"""


def load(*, config: Mapping[str, Any] | None = None, **options: Any) -> Language:
    """`spacy.load` calls this, with its `vocab`, `disable`, `enable`, `exclude` and `config`."""
    overrides = dict_to_dot(dict(config or {}), for_overrides=True)
    meta = {
        "name": "headedness",
        "version": version("spacy-headedness"),
        "description": "English phrases with their heads, UD dependencies, lemmas and clauses.",
    }
    settings = load_config_from_str(_CONFIG, overrides=overrides)
    return load_model_from_config(settings, meta=meta, auto_fill=True, **options)
