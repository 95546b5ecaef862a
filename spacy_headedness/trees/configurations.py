"""A configuration is a phrase's label with the labels of its children."""

from collections import Counter

from .forest import Forest

Configuration = tuple[str, tuple[str, ...]]


def configurations(bare: Forest) -> list[Configuration]:
    """The configuration of each phrase in `bare.shape.branching`."""
    branching = bare.shape.branching
    children = branching.split(bare.node_labels[branching.children].tolist())
    return list(
        zip(bare.node_labels[branching.parents].tolist(), map(tuple, children), strict=True)
    )


def count_configurations(bare: Forest) -> Counter[tuple[str, tuple[str, ...], int]]:
    """Count each configuration with the place of its head. Phrases without one are left out."""
    branching = bare.shape.branching
    heads = branching.position[branching.argmax(bare.is_head[branching.children])].tolist()
    is_masked = bare.lacks_head[branching.parents].tolist()
    found = zip(configurations(bare), heads, is_masked, strict=True)
    return Counter((*configuration, head) for configuration, head, masked in found if not masked)
