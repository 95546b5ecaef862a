"""The teacher and the student. The student has the layers and names of benepar's parser."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn
from transformers import AutoModel

from spacy_headedness.parsing.subwords import EncodedBatch

from .batches import Batch, Classes, load_subwords
from .vectors import WIDTH as TEACHER_WIDTH

WIDTH, HIDDEN = 512, 256


class Scores(NamedTuple):
    states: Any
    """By word: what the student learns to imitate."""
    tags: Any
    """By word."""
    chains: Any
    """By span."""


def _classifier(classes: int) -> Any:
    layers = [nn.Linear(WIDTH, HIDDEN), nn.LayerNorm(HIDDEN), nn.ReLU()]
    return nn.Sequential(*layers, nn.Linear(HIDDEN, classes))


class ChartNetwork(nn.Module):  # type: ignore[misc]
    """Called on a batch, it gives `Scores`."""

    def __init__(self, classes: Classes):
        super().__init__()
        self.classes = classes
        self.f_label = _classifier(len(classes.chains) - 1)
        self.f_tag = _classifier(len(classes.tags))
        # Nearly all spans are empty, and the empty label's score is fixed at 0.
        nn.init.constant_(self.f_label[-1].bias, -6.0)

    def score(self, states: Any, vectors: Any, batch: Batch) -> Scores:
        """vectors: By sentence: one for its start, for each word, and for its end."""
        forward, backward = vectors.chunk(2, -1)
        fenceposts = torch.cat([forward[:, :-1], backward[:, 1:]], -1)
        first_layer = self.f_label[0]
        posts = (fenceposts @ first_layer.weight.T).flatten(0, 1)
        sentence, first, last = batch.spans
        row = sentence * fenceposts.shape[1]
        after = (posts + first_layer.bias).index_select(0, row + last + 1)
        chains = self.f_label[1:](after - posts.index_select(0, row + first))
        tags = self.f_tag(vectors[:, 1:-1][batch.is_word])
        return Scores(states, tags, nn.functional.pad(chains, (1, 0)))


class Teacher(ChartNetwork):
    """An LSTM in each direction, over the stored vectors of the frozen encoder."""

    STATE_WIDTH = TEACHER_WIDTH + WIDTH

    def __init__(self, classes: Classes):
        super().__init__(classes)
        self.normalize = nn.BatchNorm1d(TEACHER_WIDTH, affine=False, momentum=0.01)
        self.narrow = nn.Sequential(nn.Dropout(0.15), nn.Linear(TEACHER_WIDTH, 384))
        self.rightward, self.leftward = (nn.LSTM(384, WIDTH // 2, batch_first=True) for _ in "rl")
        self.dropout = nn.Dropout(0.1)

    def forward(self, batch: Batch) -> Scores:
        stored = torch.cat([torch.tensor(sentence.vectors) for sentence in batch.sentences])
        words = self.normalize(stored.float())
        narrow = self.narrow(words)
        inputs = narrow.new_zeros(*batch.is_word.shape, narrow.shape[1])
        inputs = nn.functional.pad(inputs.index_put((batch.is_word,), narrow), (0, 0, 1, 1))
        # Each sentence is reversed in place, so that its padding still comes last.
        size = inputs.shape[1]
        rows = torch.arange(len(inputs))[:, None]
        reverse = rows, (batch.lengths[:, None] + 1 - torch.arange(size)) % size
        both = [self.rightward(inputs)[0], self.leftward(inputs[reverse])[0][reverse]]
        vectors = self.dropout(torch.cat(both, -1))
        context = nn.functional.layer_norm(vectors[:, 1:-1][batch.is_word], [WIDTH])
        return self.score(torch.cat([words, context], -1), vectors, batch)


class Student(ChartNetwork):
    def __init__(self, encoder: Path, classes: Classes):
        super().__init__(classes)
        self.subwords = load_subwords(encoder)
        # It sees each sentence only a few times, so dropout would only slow it down.
        self.pretrained_model = AutoModel.from_pretrained(
            encoder, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.state_width = self.pretrained_model.config.hidden_size
        self.project_pretrained = nn.Linear(self.state_width, WIDTH, bias=False)

    def forward(self, batch: Batch) -> Scores:
        ids, is_subword, positions, _ = map(torch.from_numpy, self._encode(batch))
        subwords = self.pretrained_model(ids, attention_mask=is_subword).last_hidden_state
        states = subwords.gather(1, positions[:, :, None].expand(-1, -1, self.state_width))
        return self.score(states[:, 1:-1][batch.is_word], self.project_pretrained(states), batch)

    def _encode(self, batch: Batch) -> EncodedBatch:
        encoded = (self.subwords.encode(x.words, x.spaces) for x in batch.sentences)
        return self.subwords.pad([sentence for sentence in encoded if sentence])
