"""A benepar model from subwords to fenceposts, in a form that torch can trace.

`ChartParser.forward` goes on to all spans, and masks its attention in place, which a
trace does not record. The weights and all other layers are benepar's own.
"""

from typing import Any

from ..errors import needs_extra

with needs_extra("benepar"):
    import torch


class FencepostNetwork(torch.nn.Module):  # type: ignore[misc]
    """Takes the arrays of an `EncodedBatch`, and gives what `Parser.run_network` does."""

    def __init__(self, model: Any):
        super().__init__()
        self.model = model

    def forward(self, ids: Any, is_subword: Any, positions: Any, is_word: Any) -> tuple[Any, Any]:
        vectors = word_vectors(self.model, ids, is_subword, positions, is_word)
        tagger, words = self.model.f_tag, vectors[:, 1:-1]
        tags = torch.zeros_like(positions[:, 2:]) if tagger is None else tagger(words).argmax(-1)
        return fenceposts(self.model, vectors), tags


def word_vectors(model: Any, ids: Any, is_subword: Any, positions: Any, is_word: Any) -> Any:
    """A vector for the start, for each word, and for the stop."""
    states = _subword_vectors(model, ids, is_subword.long())
    states = states.gather(1, positions[:, :, None].expand(-1, -1, states.shape[-1]))
    vectors = model.project_pretrained(states * is_word[:, :, None])
    if model.encoder is None:
        return vectors
    vectors = model.add_timing(model.morpho_emb_dropout(vectors))
    ignored = ~is_word[:, None, None, :]
    for layer in model.encoder.layers:
        attended = _attend(layer.self_attn, vectors, ignored)
        vectors = layer.norm_attn(vectors + layer.residual_dropout_attn(attended))
        hidden = layer.ff_dropout(layer.activation(layer.linear1(vectors)))
        change = torch.cat(layer.linear2(hidden), -1)
        vectors = layer.norm_ff(vectors + layer.residual_dropout_ff(change))
    return torch.cat([vectors[..., 0::2], vectors[..., 1::2]], -1)


def fenceposts(model: Any, vectors: Any) -> Any:
    """A vector for each gap between words, after the span classifier's first matrix."""
    half = model.d_model // 2
    posts = torch.cat([vectors[:, :-1, :half], vectors[:, 1:, half:]], -1)
    return torch.nn.functional.linear(posts, model.f_label[0].weight)


def _subword_vectors(model: Any, ids: Any, mask: Any) -> Any:
    options: dict[str, Any] = {}
    if model.retokenizer.is_t5:
        first = torch.ones_like(ids[:, :1])
        options = {
            "decoder_input_ids": torch.cat(
                [first * model.retokenizer.tokenizer.pad_token_id, ids], 1
            ),
            "decoder_attention_mask": torch.cat([first, mask], 1),
            "use_cache": False,
        }
    return model.pretrained_model(ids, attention_mask=mask, **options).last_hidden_state


def _attend(attention: Any, vectors: Any, ignored: Any) -> Any:
    """Partitioned attention: content and position each have half of every projection."""
    heads, half, _, size = attention.w_qkv_c.shape
    projected = [
        (part @ weights.transpose(0, 1).reshape(int(half), -1)).reshape(
            part.shape[0], -1, int(heads), 3, int(size)
        )
        for part, weights in [
            (vectors[..., : int(half)], attention.w_qkv_c),
            (vectors[..., int(half) :], attention.w_qkv_p),
        ]
    ]
    queries, keys, values = torch.cat(projected, -1).permute(3, 0, 2, 1, 4).unbind()
    scores = (queries * attention.scaling_factor) @ keys.transpose(-1, -2)
    shares = attention.dropout(scores.masked_fill(ignored, -torch.inf).softmax(-1))
    mixed = (shares @ values).transpose(1, 2)
    content = mixed[..., : int(size)].flatten(2) @ attention.w_o_c.reshape(-1, int(half))
    position = mixed[..., int(size) :].flatten(2) @ attention.w_o_p.reshape(-1, int(half))
    return torch.cat([content, position], -1)
