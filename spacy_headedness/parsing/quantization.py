"""Store a graph's large matrices as bytes, and multiply with integers.

ONNX Runtime's `quantize_dynamic` scales the inputs of a whole batch by one number. A few
large values then cost all others their precision, and a sentence's tree depends on the
sentences beside it. Here a product's inputs have a scale that was fixed from a sample, which is
the fastest way, or else each subword's vector has a scale of its own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import needs_extra
from ..trees.arrays import Floats

with needs_extra("benepar"):
    from onnx import TensorProto, helper, numpy_helper

_RUNTIME_OPERATORS = "com.microsoft"
_LEAST_SIZE = 4096
_MOST_INPUT = 127
# With seven bits, the 16-bit sums of x86 processors without VNNI cannot overflow.
_MOST_WEIGHT = 63
# The share of the sample's vectors that may have a value beyond each end of a fixed scale.
_CLIPPED_SHARE = 0.01
# A fixed scale must have this many steps to the size of a typical value. Outliers leave fewer.
_LEAST_STEPS = 1.5
# Damping costs a multiplication, so it waits until a column's peak is this many times the usual.
_LEAST_DAMPED_EXCESS = 4


class FixedScale(NamedTuple):
    step: float
    zero: int
    damping: Floats | None
    """A factor for each column of the input. The weights are divided by it."""


def inputs_of_products(graph: Any) -> list[str]:
    """The names of the values that are multiplied with a large matrix."""
    matrices = _large_matrices(graph)
    return sorted(
        {x.input[0] for x in graph.node if x.op_type == "MatMul" and x.input[1] in matrices}
    )


def fix_scales(
    names: Sequence[str], run_sample: Callable[[], Iterable[Sequence[Floats]]]
) -> dict[str, FixedScale]:
    """Find one scale for each of these inputs that it suits.

    run_sample: Gives the values of the inputs, for one sentence after another.
    """
    peaks = ([np.abs(x).reshape(-1, x.shape[-1]).max(0) for x in run] for run in run_sample())
    damping = [_damping(np.max(x, 0)) for x in zip(*peaks, strict=True)]
    summaries = (list(map(_summarize_rows, run, damping)) for run in run_sample())
    scales = {}
    for name, factors, parts in zip(names, damping, zip(*summaries, strict=True), strict=True):
        lows, highs, sizes = np.concatenate(parts, axis=1)
        low = min(np.quantile(lows, _CLIPPED_SHARE), 0)
        step = (max(np.quantile(highs, 1 - _CLIPPED_SHARE), 0) - low) / 255
        if 0 < step * _LEAST_STEPS <= np.median(sizes):
            scales[name] = FixedScale(float(step), round(-low / step), factors)
    return scales


def _damping(peaks: Floats) -> Floats | None:
    """Share the excess of a column with large values evenly between it and its weights."""
    excess = np.maximum(peaks / max(float(np.median(peaks)), 1e-12), 1)
    return excess**-0.5 if excess.max() >= _LEAST_DAMPED_EXCESS else None


def _summarize_rows(values: Floats, damping: Floats | None) -> Floats:
    rows = values if damping is None else values * damping
    return np.stack([rows.min(-1), rows.max(-1), rows.std(-1)]).reshape(3, -1)


def quantize(model: Any, scales: Mapping[str, FixedScale] | None = None) -> Any:
    """Change the model in place, and return it."""
    graph, scales = model.graph, scales or {}
    matrices, additions = _large_matrices(graph), _additions_of_biases(graph)
    rewriter = _Rewriter()
    merged: set[str] = set()
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            matrix, addition = matrices[node.input[1]], additions.get(node.output[0])
            if node.input[0] in scales:
                rewriter.multiply_at(scales[node.input[0]], node, matrix, addition)
                merged.update(addition.output if addition else ())
            else:
                rewriter.multiply(node, matrix)
        elif node.op_type == "Gather" and node.input[0] in matrices:
            rewriter.look_up(node, matrices[node.input[0]])
        elif node.output[0] not in merged:
            rewriter.nodes.append(node)
    used = {name for node in rewriter.nodes for name in node.input}
    kept = [x for x in graph.initializer if x.name in used]
    model.graph.CopyFrom(
        helper.make_graph(
            rewriter.nodes,
            graph.name,
            graph.input,
            graph.output,
            [*kept, *rewriter.constants.values()],
        )
    )
    model.opset_import.append(helper.make_opsetid(_RUNTIME_OPERATORS, 1))
    return model


def _large_matrices(graph: Any) -> dict[str, Any]:
    return {
        x.name: x for x in graph.initializer if len(x.dims) == 2 and np.prod(x.dims) >= _LEAST_SIZE
    }


def _additions_of_biases(graph: Any) -> dict[str, Any]:
    """For each value whose only use is to have a bias added, the node that adds it."""
    biases = {x.name for x in graph.initializer if len(x.dims) == 1}
    uses = Counter(name for node in graph.node for name in node.input)
    additions = (x for x in graph.node if x.op_type == "Add" and x.input[0] in biases)
    return {x.input[1]: x for x in additions if uses[x.input[1]] == 1}


class _Rewriter:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}
        self._rounded: dict[str, tuple[str, str]] = {}

    def multiply(self, node: Any, matrix: Any) -> None:
        weights, weight_scales = self._store(matrix, axis=0, most=_MOST_WEIGHT)
        inputs, input_scales = self._round_rows(node.input[0], matrix.dims[0])
        one = self._constant("one", np.float32(1))
        operands = (inputs, weights, one, weight_scales, self._zero_point())
        product = self._add("MatMulIntegerToFloat", *operands, domain=_RUNTIME_OPERATORS)
        self.nodes.append(helper.make_node("Mul", [product, input_scales], node.output))

    def multiply_at(self, scale: FixedScale, node: Any, matrix: Any, addition: Any) -> None:
        """The product also does the work of the node that adds its bias, if there is one."""
        name = node.input[0]
        if scale.damping is not None:
            stronger = numpy_helper.to_array(matrix) / scale.damping[:, None]
            matrix = numpy_helper.from_array(stronger, f"{matrix.name}.for.{name}")
        weights, weight_scales = self._store(matrix, axis=0, most=_MOST_WEIGHT)
        step = self._constant(f"{name}.step", np.float32(scale.step))
        zero = self._constant(f"{name}.zero", np.uint8(scale.zero))
        if name not in self._rounded:
            damped = name
            if scale.damping is not None:
                damped = self._add("Mul", name, self._constant(f"{name}.damping", scale.damping))
            self._rounded[name] = self._add("QuantizeLinear", damped, step, zero), step
        operands = [self._rounded[name][0], weights, step, weight_scales, zero]
        operands += ["", addition.input[0]] if addition else []
        output = (addition or node).output
        self.nodes.append(
            helper.make_node("MatMulIntegerToFloat", operands, output, domain=_RUNTIME_OPERATORS)
        )

    def look_up(self, node: Any, table: Any) -> None:
        rows, scales = (
            self._add("Gather", name, node.input[1])
            for name in self._store(table, axis=1, most=127)
        )
        as_floats = self._add("Cast", rows, to=TensorProto.FLOAT)
        self.nodes.append(helper.make_node("Mul", [as_floats, scales], node.output))

    def _store(self, matrix: Any, axis: int, most: int) -> tuple[str, str]:
        """The matrix in bytes, and a scale for each of its columns (axis 0) or rows (axis 1)."""
        values: Floats = numpy_helper.to_array(matrix)
        scales = np.maximum(np.abs(values).max(axis, keepdims=True), 1e-12) / most
        return (
            self._constant(f"{matrix.name}.bytes{axis}", (values / scales).round().astype(np.int8)),
            self._constant(f"{matrix.name}.scales{axis}", scales if axis else scales[0]),
        )

    def _round_rows(self, name: str, width: int) -> tuple[str, str]:
        """Several products may share an input, as queries, keys and values do."""
        if name not in self._rounded:
            high, low = (self._add(x, name, axes=[-1]) for x in ("ReduceMax", "ReduceMin"))
            least = self._constant("least", np.float32(1e-12))
            largest = self._add("Max", high, self._add("Neg", low), least)
            scales = self._add("Mul", largest, self._constant("step", np.float32(1 / _MOST_INPUT)))
            rows, by_row = self._reshape(name, -1, width), self._reshape(scales, -1)
            zeros = self._add("Expand", self._zero_point(), self._add("Shape", by_row))
            rounded = self._add("QuantizeLinear", rows, by_row, zeros, axis=0)
            self._rounded[name] = self._add("Reshape", rounded, self._add("Shape", name)), scales
        return self._rounded[name]

    def _reshape(self, name: str, *sizes: int) -> str:
        return self._add(
            "Reshape", name, self._constant(f"shape{sizes}", np.array(sizes, np.int64))
        )

    def _zero_point(self) -> str:
        return self._constant("zero_point", np.uint8(128))

    def _constant(self, name: str, value: Any) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def _add(self, operation: str, *inputs: str, **attributes: Any) -> str:
        output = f"int8_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output
