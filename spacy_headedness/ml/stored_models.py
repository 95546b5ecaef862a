"""A model as plain values: the recipe that builds it, and Thinc's record of its state."""

from typing import Any

import catalogue
import numpy as np

from ..errors import HeadednessError
from ..trees.arrays import Floats
from .layers import AnyModel

# spaCy's own registry, reached without the cost of importing spaCy.
_ARCHITECTURES = catalogue.Registry(("spacy", "architectures"), entry_points=True)
_WIDTH_SETTINGS = ("width", "hidden_width", "message_width", "max_length")
_ZEROS_OF_A_LOST_BLOCK = 128


def build_model(recipe: dict[str, Any]) -> AnyModel:
    settings = dict(recipe)
    name = settings.pop("@architectures")
    try:
        build = _ARCHITECTURES.get(name)
    except catalogue.RegistryError:
        problem = f"the architecture {name!r:.80} is unknown. Upgrade spacy-headedness."
        raise HeadednessError(problem) from None
    model: AnyModel = build(**settings)
    return model


def model_to_dict(model: AnyModel, *, compact: bool = False) -> dict[str, Any]:
    """With `compact`, weights are rounded to half precision."""
    state = _cast(model.to_dict(), np.float16 if compact else np.float32)
    return {"recipe": model.attrs["recipe"], "state": state}


def model_from_dict(stored: dict[str, Any]) -> AnyModel:
    """Raises a `ValueError` where the values cannot be those that were stored."""
    recipe, state = stored["recipe"], _cast(stored["state"], np.float32)
    arrays = [array for node in state["params"] for array in node.values() if array is not None]
    _check_sizes(recipe, arrays, len(state["params"]))
    for array in arrays:
        if _has_lost_block(array):
            raise ValueError("a block of its weights is zero")
    return build_model(recipe).from_dict(state)


def _check_sizes(recipe: dict[str, Any], arrays: list[Floats], layers: int) -> None:
    """Building takes memory by the recipe, so that may ask for no more than was stored."""
    widths = {array.shape[-1] for array in arrays if array.size}
    unfit = [name for name in _WIDTH_SETTINGS if name in recipe and recipe[name] not in widths]
    if recipe.get("depth", 0) > layers:
        unfit.append("depth")
    if unfit:
        raise ValueError(f"a {unfit[0]} of {recipe[unfit[0]]} does not fit its weights")


def _has_lost_block(array: Floats) -> bool:
    """The one sign of damage in a file without a checksum: matrices start out random."""
    if array.ndim != 2:
        return False
    whole = array.size - array.size % _ZEROS_OF_A_LOST_BLOCK
    return not array.ravel()[:whole].reshape(-1, _ZEROS_OF_A_LOST_BLOCK).any(1).all()


def _cast(state: dict[str, Any], precision: type[np.floating[Any]]) -> dict[str, Any]:
    params = [
        {name: None if value is None else value.astype(precision) for name, value in node.items()}
        for node in state["params"]
    ]
    return state | {"params": params}
