"""The optimizer SOAP: Adam, in the eigenvectors of the covariances of each matrix's gradients.

A step costs several matrix products, so it repays its time only with a large batch.
"""

from typing import Any

import torch

_MOMENTUM, _SQUARES_DECAY, _COVARIANCE_DECAY = 0.9, 0.98, 0.95
_STEPS_A_COVARIANCE, _STEPS_A_BASIS = 4, 40
_EARLY_BASES = (3, 10, 20)
_EPSILON = 1e-10


class Soap(torch.optim.Optimizer):  # type: ignore[misc]
    def __init__(self, matrices: list[Any], rate: float, weight_decay: float):
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    def step(self) -> None:
        for group in self.param_groups:
            for matrix in group["params"]:
                change = _change(self.state[matrix], matrix.grad)
                matrix.data.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.data.sub_(change, alpha=group["lr"])


def _change(state: dict[str, Any], gradient: Any) -> Any:
    if not state:
        # A basis makes its own gradient diagonal, so the first gradient gives no step.
        state.update(step=0, mean=torch.zeros_like(gradient), squares=torch.zeros_like(gradient))
        state["covariances"] = [x @ x.T for x in (gradient, gradient.T)]
        state["bases"] = [torch.linalg.eigh(x)[1].flip(1) for x in state["covariances"]]
        return torch.zeros_like(gradient)
    step = state["step"] = state["step"] + 1
    left, right = state["bases"]
    turned = left.T @ gradient @ right
    mean = state["mean"].lerp_(turned, 1 - _MOMENTUM)
    squares = state["squares"].lerp_(turned.square_(), 1 - _SQUARES_DECAY)
    unbiased = (1 - _SQUARES_DECAY**step) ** 0.5 / (1 - _MOMENTUM**step)
    change = left @ (mean / squares.sqrt().add_(_EPSILON)).mul_(unbiased) @ right.T
    if step < _STEPS_A_BASIS or step % _STEPS_A_COVARIANCE == 0:
        for covariance, x in zip(state["covariances"], (gradient, gradient.T), strict=True):
            covariance.addmm_(x, x.T, beta=_COVARIANCE_DECAY, alpha=1 - _COVARIANCE_DECAY)
    if step in _EARLY_BASES or step % _STEPS_A_BASIS == 0:
        _renew_bases(state)
    return change


def _renew_bases(state: dict[str, Any]) -> None:
    """Take one step of power iteration, and carry the averages over to the new bases."""
    bases = [
        torch.linalg.qr(x @ y)[0] for x, y in zip(state["covariances"], state["bases"], strict=True)
    ]
    left, right = (new.T @ old for new, old in zip(bases, state["bases"], strict=True))
    state["mean"] = left @ state["mean"] @ right.T
    state["squares"] = left.square() @ state["squares"] @ right.square().T
    state["bases"] = bases
