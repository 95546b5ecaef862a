"""Store a graph's large matrices as bytes, and multiply with integers.

ONNX Runtime's `quantize_dynamic` scales the inputs of a whole batch by one number. A few
large values then cost all others their precision, and a sentence's tree depends on the
sentences beside it. Here each subword's vector has a scale of its own.
"""

from typing import Any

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


def quantize(model: Any) -> Any:
    """Change the model in place, and return it."""
    graph = model.graph
    matrices = {
        x.name: x for x in graph.initializer if len(x.dims) == 2 and np.prod(x.dims) >= _LEAST_SIZE
    }
    rewriter = _Rewriter()
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            rewriter.multiply(node, matrices[node.input[1]])
        elif node.op_type == "Gather" and node.input[0] in matrices:
            rewriter.look_up(node, matrices[node.input[0]])
        else:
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
