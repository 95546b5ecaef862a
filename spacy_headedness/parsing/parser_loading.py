"""Find a parser by name or path."""

import re
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..data import DATA
from ..errors import INSTALL_HINT, HeadednessError, option, worded
from .chart_parser import Parser
from .folders import EXPORTED_FORMAT, RECORD_FILE, check_folder

BUNDLED_PARSER = "en_mini"
ANY_LANGUAGE = "xx"
"""spaCy's code for a pipeline of no one language."""

_NAME_WITH_LANGUAGE = re.compile(r"(?P<bundled>en)_mini|benepar_(?P<benepar>[a-z]{2})\d\w*")
_TELLING_TAGS = {"en": {"VBZ", "WP$", "PDT"}, "zh": {"VV", "DEG", "BA"}}


def load_parser(model: str, device: Callable[[], Any] = lambda: None) -> Parser:
    """Load `en_mini`, a downloaded benepar model by its name, or any parser's folder or zip.

    device: Gives the torch device for a benepar model. No other model asks it.
    """
    path = DATA / "models" / model if model == BUNDLED_PARSER else Path(model)
    if not model or not path.exists():
        path = _find_download(model)
    if path.suffix.lower() != ".zip" or path.is_dir():
        return _load(path, device)
    with TemporaryDirectory() as folder:
        try:
            shutil.unpack_archive(path, folder, "zip")
            return _load(Path(folder), device)
        except HeadednessError as error:
            place = (error.source or folder).replace(folder, str(path))
            raise HeadednessError(error.problem.replace(folder, str(path)), place) from None
        except Exception as error:  # zipfile and zlib each raise their own kinds.
            problem = f"cannot be unzipped ({error}). Fetch it again."
            raise HeadednessError(problem, str(path)) from None


def check_language(model: str, lang: str | None, parser: Parser | None = None) -> None:
    """Refuse a language that the parser's name, or else its tags, show it was not made for."""
    if name := _NAME_WITH_LANGUAGE.fullmatch(Path(model).stem):
        known = name["bundled"] or name["benepar"]
    else:
        tags = set(parser.labels.tags if parser else ())
        known = next((code for code, telling in _TELLING_TAGS.items() if telling <= tags), None)
    if known and lang not in (known, None, ANY_LANGUAGE):
        remedy = f"Name a parser for that language with {option('model')}."
        if lang == "zh":
            segmenter = worded(
                python="Add it to a pipeline that cuts the text into words, such as zh_core_web_sm",
                command="Cut the text into words first, with a segmenter such as jieba, and "
                "give it with --tokenized",
            )
            remedy = (
                f"Use benepar's Chinese parser: {option('model', 'benepar_zh2')}. {segmenter}. "
                f"Get benepar with: {INSTALL_HINT.format('benepar')}"
            )
        raise HeadednessError(f"The parser is for the language {known!r}, not {lang!r}. {remedy}")


def _load(path: Path, device: Callable[[], Any]) -> Parser:
    path = _model_within(path)
    if check_folder(path) == EXPORTED_FORMAT:
        from .onnx_parser import OnnxParser

        return OnnxParser.from_folder(path)
    from .torch_parser import TorchParser

    return TorchParser.from_path(path, device())


def _model_within(folder: Path) -> Path:
    """A training run stands for its best model, and an unpacked zip for its one model."""
    if (folder / "model-best").is_dir():
        return folder / "model-best"
    marks = ("config.json", RECORD_FILE)
    inner = {file.parent for mark in marks for file in folder.glob(f"*/{mark}")}
    is_model = any((folder / mark).exists() for mark in marks)
    return inner.pop() if len(inner) == 1 and not is_model else folder


def _find_download(model: str) -> Path:
    choice = worded(python="config={'model': 'en_mini'}", command="en_mini")
    instead = f"The bundled English parser needs no download: use {choice}."
    if not re.fullmatch(r"[\w-]+", model):
        raise HeadednessError(
            f"The parser {model!r} was not found. Give a model's folder, or a name such as "
            f"benepar_en3. {instead}"
        )
    remedy = f"Download it with: python -c \"import benepar; benepar.download('{model}')\""
    if find_spec("benepar") is None:
        remedy = f"Its package is not installed: {INSTALL_HINT.format('benepar')}. {remedy}"
    else:
        from benepar.integrations.downloader import locate_model

        try:
            return Path(locate_model(model))
        except LookupError:
            pass
    raise HeadednessError(f"The benepar model {model!r} was not found. {instead} {remedy}")
