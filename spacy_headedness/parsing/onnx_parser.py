"""An exported parser on ONNX Runtime: the back end of the core install."""

import io
import json
import multiprocessing
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..confidence.calibration import CALIBRATION_FILE, calibration_from_bytes
from ..trees.arrays import Floats, Ints
from .chart_parser import Labels, Parser
from .charts import Chart
from .folders import EXPORTED_FORMAT, GRAPH_FILE, write_record
from .runtime import onnxruntime
from .span_scorer import SpanScorer
from .subwords import Encoded, EncodedBatch, SubwordLayout, Subwords

WEIGHTS_FILE = "network.weights"
PLACES_FILE = "network.json"
"""The shape, type and offset of each array in the weights' file."""
SCORER_FILE = "span_scorer.npz"
SETTINGS_FILE = "parser.json"
TOKENIZER_FILE = "tokenizer.json"
FILES = (GRAPH_FILE, WEIGHTS_FILE, PLACES_FILE, SCORER_FILE, SETTINGS_FILE, TOKENIZER_FILE)

_MOST_THREADS = 4


class OnnxParser(Parser):
    """It keeps its files in memory, so that it can be saved or pickled when they are gone."""

    most_subwords = 400

    def __init__(self, files: Mapping[str, bytes]):
        settings = json.loads(files[SETTINGS_FILE])
        super().__init__(
            Subwords(
                Tokenizer.from_buffer(files[TOKENIZER_FILE]), SubwordLayout(**settings["layout"])
            ),
            SpanScorer(**np.load(io.BytesIO(files[SCORER_FILE]))),
            Labels(**settings["labels"]),
        )
        self.files = files
        if CALIBRATION_FILE in files:
            self.calibration = calibration_from_bytes(files[CALIBRATION_FILE], CALIBRATION_FILE)
        options = onnxruntime.SessionOptions()
        # A session with threads of its own would hang in a forked worker.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # It plans memory by shape, and ours seldom repeat.
        places = json.loads(files[PLACES_FILE])
        # The session may point into these, so they must live as long as it does.
        self._weights = [
            onnxruntime.OrtValue.ortvalue_from_numpy(np.ndarray(buffer=files[WEIGHTS_FILE], **x))
            for x in places.values()
        ]
        options.add_external_initializers(list(places), self._weights)
        self.session = onnxruntime.InferenceSession(
            files[GRAPH_FILE], options, providers=["CPUExecutionProvider"]
        )

    @classmethod
    def from_folder(cls, folder: Path) -> "OnnxParser":
        names = [*FILES, CALIBRATION_FILE] if (folder / CALIBRATION_FILE).exists() else FILES
        return cls({name: (folder / name).read_bytes() for name in names})

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxParser, (self.files,)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / CALIBRATION_FILE).unlink(missing_ok=True)  # It may be another model's.
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        write_record(folder, EXPORTED_FORMAT, self.files)

    def run_network(self, batch: EncodedBatch) -> tuple[Floats, Ints]:
        fenceposts, tags = self.session.run(None, batch._asdict())
        return fenceposts, tags

    def map_batches(
        self, work: Callable[[list[Encoded]], list[Chart]], batches: Iterable[list[Encoded]]
    ) -> Iterable[list[Chart]]:
        batches = list(batches)
        threads = min(len(batches), _usable_threads())
        if threads <= 1:
            return map(work, batches)
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, batches))


def _usable_threads() -> int:
    """One in a worker process, whose siblings use the other cores."""
    if multiprocessing.parent_process():
        return 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal():
        return int(asked)
    # A container or `taskset` may allow fewer cores than the machine has.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
