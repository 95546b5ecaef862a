"""Narrow the student's feed-forward layers, where most of its time goes."""

from collections.abc import Sequence
from typing import Any

import torch

from .batches import Batch
from .networks import Student

_KEPT_SHARE = 0.625
_RIDGE = 1e-3


def prune(student: Student, batches: Sequence[Batch]) -> None:
    """Keep the units that matter most on these batches. They stand in for the others."""
    encoder = student.pretrained_model
    width = encoder.config.intermediate_size = int(_KEPT_SHARE * encoder.config.intermediate_size)
    layers = encoder.encoder.layer
    with torch.no_grad():
        for layer, units in zip(layers, _activations(student, layers, batches), strict=True):
            _narrow(layer.intermediate.dense, layer.output.dense, units, width)


def _activations(student: Student, layers: Any, batches: Sequence[Batch]) -> list[Any]:
    """For each layer, a row for each subword and a column for each unit."""
    seen: dict[Any, list[Any]] = {layer.intermediate: [] for layer in layers}

    def keep(module: Any, inputs: Any, units: Any) -> None:
        seen[module].append(units.flatten(0, 1))

    hooks = [module.register_forward_hook(keep) for module in seen]
    for batch in batches:
        student(batch)
    for hook in hooks:
        hook.remove()
    return [torch.cat(rows) for rows in seen.values()]


def _narrow(first: Any, second: Any, units: Any, width: int) -> None:
    """The second matrix is fitted anew by least squares, to give what all units gave."""
    kept = (units.std(0) * second.weight.norm(dim=0)).topk(width).indices
    mean = units.mean(0)
    covariance = ((units - mean)[:, kept].T @ (units - mean)).double()
    among_kept = covariance[:, kept]
    among_kept += _RIDGE * among_kept.diagonal().mean() * torch.eye(width)
    weight = second.weight @ torch.linalg.solve(among_kept, covariance).float().T
    bias = second(mean) - weight @ mean[kept]
    for dense, values in [
        (first, (first.weight[kept], first.bias[kept])),
        (second, (weight, bias)),
    ]:
        dense.weight, dense.bias = map(torch.nn.Parameter, values)
