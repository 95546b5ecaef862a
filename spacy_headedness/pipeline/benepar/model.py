"""A benepar model that takes words and gives trees."""

import copy
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import HeadednessError, needs_extra
from ...treebanks.spacing import guess_spaces
from ...trees.brackets import read_brackets
from ...trees.forest import Forest
from ...trees.labels import escape
from .charts import chart_to_brackets

with needs_extra("benepar"):
    import safetensors.torch
    import torch
    from benepar.integrations.downloader import locate_model
    from benepar.integrations.spacy_plugin import SentenceWrapper
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser
    from transformers import AutoConfig

WEIGHTS_FILE = "benepar_model.bin"
_SAFE_WEIGHTS_FILE = "weights.safetensors"
_MAX_SUBWORDS = 512


@dataclass
class Words:
    """One sentence in the form that `ChartParser` reads."""

    words: list[str]
    space_after: list[bool]
    tree: Any = None

    def pos(self) -> list[tuple[str, str]]:
        return list(self.tree.pos())


def load_parser(model: str) -> Any:
    try:
        folder = Path(locate_model(model))
    except LookupError:
        remedy = (
            f"Download it with: python -c \"import benepar; benepar.download('{model}')\""
            if re.fullmatch(r"[\w-]+", model)
            else "Give a model's folder, or a name such as benepar_en3."
        )
        raise HeadednessError(f"The benepar model {model!r} was not found. {remedy}") from None
    if (folder / "model-best").is_dir():  # The folder of a training run.
        folder /= "model-best"
    try:
        return ChartParser.from_trained(str(folder)).eval()
    except Exception as error:  # torch, transformers and tokenizers each raise their own kinds.
        raise HeadednessError(
            f"not a benepar model ({type(error).__name__}: {error}). It needs the encoder's "
            f"tokenizer files, config.json and {WEIGHTS_FILE}.",
            str(folder),
        ) from None


def save_parser(parser: Any, folder: Path, *, for_benepar: bool = True) -> None:
    """Write the layout of benepar's released models, or the same with no pickle in it."""
    folder.mkdir(parents=True, exist_ok=True)
    config = copy.deepcopy(parser.pretrained_model.config)
    config.benepar = parser.config
    config.save_pretrained(folder)
    parser.retokenizer.tokenizer.save_pretrained(folder)
    if for_benepar:
        torch.save(parser.state_dict(), folder / WEIGHTS_FILE)
    else:
        safetensors.torch.save_model(parser, str(folder / _SAFE_WEIGHTS_FILE))


def load_saved_parser(folder: Path) -> Any:
    """Read what `save_parser` wrote for a pipeline."""
    config = AutoConfig.from_pretrained(folder).benepar
    config["hparams"] = HParams(**config["hparams"])
    parser = ChartParser(**config, pretrained_model_path=str(folder))
    safetensors.torch.load_model(parser, folder / _SAFE_WEIGHTS_FILE)
    return parser.eval()


def fit_words(parser: Any, words: Sequence[str], spaces: Sequence[bool]) -> Words | None:
    """Prepare a sentence, or return None if it is too long for the model."""
    tokenizer = parser.retokenizer.tokenizer
    limit = min(tokenizer.model_max_length, _MAX_SUBWORDS)
    if parser.encoder is not None:
        limit = min(limit, len(parser.add_timing.timing_table))
    for attempt in _spellings(tokenizer, words, spaces):
        pairs = zip(attempt.words, attempt.space_after, strict=True)
        text = "".join(word + " " * space for word, space in pairs)
        subwords = len(tokenizer(text, verbose=False)["input_ids"]) + parser.retokenizer.is_t5
        if max(subwords, len(words) + 2) > limit:
            break
        with suppress(AssertionError, StopIteration):
            if min(parser.encode(attempt)["words_from_tokens"]) >= 0:
                return attempt
    return None


def _spellings(tokenizer: Any, words: Sequence[str], spaces: Sequence[bool]) -> Iterator[Words]:
    """benepar trips over a word that the tokenizer erases, such as a lone combining mark."""
    spelled = [SentenceWrapper.TEXT_NORMALIZATION_MAPPING.get(word, word) for word in words]
    yield Words(spelled, [*spaces[:-1], False])
    apart = [True] * (len(words) - 1) + [False]
    yield Words([word if tokenizer.tokenize(word) else "?" for word in spelled], apart)
    yield Words([re.sub(r"[^!-~]", "?", word) for word in spelled], apart)


def parse_words(parser: Any, sentences: Sequence[Words], max_tokens: int) -> list[Any]:
    """Return a chart for each sentence, batched by length."""
    if not sentences:
        return []
    with torch.inference_mode(False):  # torch-struct decodes by taking gradients.
        return list(parser.parse(sentences, return_compressed=True, subbatch_max_tokens=max_tokens))


def use_one_thread() -> None:
    """In a forked worker, torch would wait forever for the threads of the parent."""
    torch.set_num_threads(1)


def label_chains(parser: Any) -> dict[int, list[str]]:
    return {i: label.split("::") if label else [] for label, i in parser.label_vocab.items()}


def parse_trees(parser: Any, bare: Forest) -> Forest:
    """Parse the words of a treebank, keeping its tags. What is too long stays flat."""
    words, tags = bare.words_by_tree(), iter(bare.token_tags.tolist())
    inputs = [fit_words(parser, sentence, guess_spaces(sentence)) for sentence in words]
    charts = iter(parse_words(parser, [found for found in inputs if found], 1000))
    chains, lines = label_chains(parser), []
    for sentence, fitted in zip(words, inputs, strict=True):
        leaves = [f"({next(tags)} {escape(word)})" for word in sentence]
        if fitted:
            chart = next(charts)
            leaves = [chart_to_brackets(chart.starts, chart.ends, chart.labels, chains, leaves)]
        text = " ".join(leaves)
        lines.append(text if text.startswith("(TOP ") else f"(TOP {text})")
    return read_brackets("\n".join(lines))
