"""What the models learn from gold trees."""

import numpy as np

from ..treebanks.gold import Gold
from ..trees.arrays import Floats, Ints


def head_targets(gold: Gold) -> tuple[Ints, Floats]:
    """The row of each branching phrase's head, and its weight: 0 where it is masked."""
    headed, families = gold.bare, gold.bare.shape.branching
    weight = (~headed.lacks_head[families.parents]).astype(np.float32)
    if gold.weights is not None:
        weight *= gold.weights[headed.shape.tree[families.parents]]
    return families.argmax(headed.is_head[families.children]), weight
