"""benepar's training loss, at about half the cost of `ChartParser.compute_loss`.

That method differentiates through every label of every span, and through CKY. But the
margin depends only on the spans of two trees, so here the search runs without gradients.
"""

from typing import Any

import numpy as np

from ...errors import needs_extra
from ...trees.arrays import Floats, Ints

with needs_extra("benepar"):
    import torch


class _Encoded(Exception):
    """Carries the word vectors out of `ChartParser.forward`, ahead of its span scores."""


def parser_loss(parser: Any, batch: dict[str, Any]) -> Any:
    vectors = _word_vectors(parser, batch)
    half = parser.d_model // 2
    fenceposts = torch.cat([vectors[:, :-1, :half], vectors[:, 1:, half:]], -1)
    first_layer, other_layers = parser.f_label[0], parser.f_label[1:]
    projected = fenceposts @ first_layer.weight.T

    def label_scores(sentence: Any, first: Any, last: Any) -> Any:
        hidden = projected[sentence, last + 1] - projected[sentence, first] + first_layer.bias
        return torch.nn.functional.pad(other_layers(hidden), (1, 0))

    def total_score(chart: Any) -> Any:
        spans = (chart > 0).nonzero(as_tuple=True)
        return label_scores(*spans).gather(1, chart[spans][:, None]).sum()

    gold = batch["span_labels"].to(vectors.device)
    with torch.no_grad():
        spans = (gold >= 0).nonzero(as_tuple=True)
        scores = label_scores(*spans) + 1
        scores[torch.arange(len(scores)), gold[spans]] -= 1
        lengths = (gold[:, 0] >= 0).sum(-1)
        if parser.decoder.force_root_constituent:
            scores[(spans[1] == 0) & (spans[2] == lengths[spans[0]] - 1), 0] = -1e9
        best, labels = torch.zeros(gold.shape, device=gold.device), torch.zeros_like(gold)
        best[spans], labels[spans] = scores.max(1)
        in_tree = torch.from_numpy(_best_trees(best.cpu().numpy(), lengths.cpu().numpy()))
        in_tree = in_tree.to(gold.device)
    mistakes = (in_tree & (labels != gold)).sum()
    margin = total_score(labels * in_tree) + mistakes - total_score(gold)
    tag_loss = torch.nn.functional.cross_entropy(
        parser.f_tag(vectors).flatten(0, 1),
        batch["tag_labels"].to(vectors.device).flatten(),
        reduction="sum",
    )
    return (
        margin / batch["batch_size"] + parser.tag_loss_scale * tag_loss / batch["batch_num_tokens"]
    )


def _word_vectors(parser: Any, batch: dict[str, Any]) -> Any:
    def interrupt(module: Any, inputs: tuple[Any]) -> None:
        raise _Encoded(inputs[0])

    with parser.f_tag.register_forward_pre_hook(interrupt):
        try:
            parser(batch)
        except _Encoded as encoded:
            return encoded.args[0]
    raise AssertionError("benepar no longer passes its word vectors to the tagger.")


def _best_trees(scores: Floats, lengths: Ints) -> Any:
    """Run CKY over `scores[sentence, first, last]`, and mark the spans of each best tree."""
    count, size, _ = scores.shape
    by_first, by_last = np.zeros((2, count, size, size), np.float32)
    splits = np.zeros((count, size, size), np.intp)
    for extent in range(size):
        total = np.diagonal(scores, extent, 1, 2).copy()
        if extent:
            halves = by_first[:, : size - extent, :extent] + by_last[:, extent:, extent - 1 :: -1]
            splits[:, : size - extent, extent] = halves.argmax(-1)
            total += halves.max(-1)
        by_first[:, : size - extent, extent] = by_last[:, extent:, extent] = total
    in_tree = np.zeros(scores.shape, bool)
    sentence, first, last = np.arange(count), np.zeros(count, np.intp), lengths - 1
    while len(sentence):
        in_tree[sentence, first, last] = True
        sentence, first, last = (column[first < last] for column in (sentence, first, last))
        middle = first + splits[sentence, first, last - first]
        sentence = np.tile(sentence, 2)
        first, last = np.concatenate([first, middle + 1]), np.concatenate([middle, last])
    return in_tree
