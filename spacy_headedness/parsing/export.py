"""Turn a benepar model into a folder that runs without torch."""

import io
import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..confidence.calibration import CALIBRATION_FILE
from ..errors import HeadednessError, needs_extra
from ..files.output import staged
from ..trees.spacing import guess_spaces
from .chart_parser import Parser
from .folders import GRAPH_FILE, RECORD_FILE
from .network import FencepostNetwork
from .onnx_parser import (
    FILES,
    PLACES_FILE,
    SCORER_FILE,
    SETTINGS_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    OnnxParser,
)
from .parser_loading import load_parser
from .quantization import FixedScale, fix_scales, inputs_of_products, quantize
from .subwords import EncodedBatch
from .torch_parser import TorchParser

with needs_extra("benepar"):
    import onnx
    import torch

Sentences = Sequence[Sequence[str]]

_LEAST_SAMPLED, _MOST_SAMPLED = 50, 1000
# Sentences of unequal length, so that the trace takes the path with padding.
_TRACED = ["A b c d e .", "A b ."]
_CHECKED = ["One more test , of 1 , 2 , or 3 sentences in all .", "It ends .", "Yes"]


def export_to_folder(
    model: str, output: Path, *, int8: bool = False, sample: Sentences = ()
) -> None:
    """An earlier export in that place is replaced, and nothing else is."""
    ours = {*FILES, RECORD_FILE, CALIBRATION_FILE}
    if str(output) == "-" or (
        output.exists() and not (output.is_dir() and {x.name for x in output.iterdir()} <= ours)
    ):
        raise HeadednessError("cannot take the parser. Give a new or empty folder.", str(output))
    parser = load_parser(model, lambda: "cpu")
    if not isinstance(parser, TorchParser):
        raise HeadednessError(
            "is exported already. Give the benepar model that it came from.", model
        )
    exported = export_parser(parser, int8=int8, sample=sample)
    with staged(output) as folder:
        exported.save(folder)


def export_parser(parser: TorchParser, *, int8: bool = False, sample: Sentences = ()) -> OnnxParser:
    """sample: Sentences from which to fix the scales of `int8`."""
    scorer = io.BytesIO()
    np.savez(scorer, **vars(parser.scorer))
    settings = {"layout": asdict(parser.subwords.layout), "labels": asdict(parser.labels)}
    files = {
        SCORER_FILE: scorer.getvalue(),
        SETTINGS_FILE: json.dumps(settings).encode(),
        TOKENIZER_FILE: parser.subwords.tokenizer.to_str().encode(),
    }
    graph = _trace(parser)
    exported = OnnxParser(files | _graph_files(graph))
    _check(parser, exported)
    if not int8:
        return exported
    scales = _scales_from(sample, graph, files) if sample else None
    return OnnxParser(files | _graph_files(quantize(graph, scales)))


def _scales_from(sample: Sentences, graph: Any, files: dict[str, bytes]) -> dict[str, FixedScale]:
    """Run the sentences one by one, so that no padding counts, and watch the products' inputs."""
    names, outputs = inputs_of_products(graph.graph), graph.graph.output
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names)
    watched = OnnxParser(files | _graph_files(graph))
    del outputs[-len(names) :]
    spread = sample[:: len(sample) // _MOST_SAMPLED + 1]
    encoded = (watched.subwords.encode(words, guess_spaces(words)) for words in spread)
    batches = [watched.subwords.pad([sentence]) for sentence in encoded if sentence]
    if len(batches) < _LEAST_SAMPLED:
        raise HeadednessError(f"The sample is too small. Give {_LEAST_SAMPLED} sentences or more.")
    return fix_scales(names, lambda: (watched.session.run(names, x._asdict()) for x in batches))


def _sample(parser: Parser, texts: list[str]) -> EncodedBatch:
    encoded = (parser.subwords.encode(x.split(), [True] * len(x.split())) for x in texts)
    return parser.subwords.pad([sentence for sentence in encoded if sentence])


def _trace(parser: TorchParser) -> Any:
    parser.model.pretrained_model.set_attn_implementation("eager")
    subwords, words = {0: "sentences", 1: "subwords"}, {0: "sentences", 1: "words"}
    axes = {"ids": subwords, "is_subword": subwords, "positions": words, "is_word": words}
    with TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # Of what a trace may get wrong. `_check` tests that.
        path = str(Path(folder, GRAPH_FILE))
        torch.onnx.export(
            FencepostNetwork(parser.model).eval(),
            tuple(map(torch.from_numpy, _sample(parser, _TRACED))),
            path,
            input_names=list(EncodedBatch._fields),
            output_names=["fenceposts", "tags"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        return onnx.load(path)


def _graph_files(graph: Any) -> dict[str, bytes]:
    """The weights get a file of their own, as a graph's file cannot exceed 2 GB."""
    with TemporaryDirectory() as folder:
        onnx.save(
            graph, Path(folder, GRAPH_FILE), save_as_external_data=True, location=WEIGHTS_FILE
        )
        places = {x.name: _place(x) for x in graph.graph.initializer if x.external_data}
        onnx.load_external_data_for_model(graph, folder)  # Saving took them out of the graph.
        files = {name: Path(folder, name).read_bytes() for name in (GRAPH_FILE, WEIGHTS_FILE)}
    return files | {PLACES_FILE: json.dumps(places).encode()}


def _place(tensor: Any) -> dict[str, Any]:
    return {
        "shape": list(tensor.dims),
        "dtype": onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).str,
        "offset": onnx.external_data_helper.ExternalDataInfo(tensor).offset,
    }


def _check(original: Parser, exported: Parser) -> None:
    """A trace may have fixed a size that should vary, so try it on a batch of another shape."""
    batch = _sample(original, _CHECKED)
    wanted, found = (x.run_network(batch)[0][batch.is_word[:, 1:]] for x in (original, exported))
    if not np.allclose(wanted, found, atol=1e-3 * np.abs(wanted).max()):
        raise HeadednessError(
            "This model's encoder gives other results once it is exported. Run it as it is, "
            "or use an encoder such as T5, BERT, ELECTRA or XLM-R."
        )
