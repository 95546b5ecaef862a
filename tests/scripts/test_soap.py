"""The optimizer of en_mini's last steps."""

import copy

import pytest

torch = pytest.importorskip("torch")

from scripts.en_mini.soap import Soap  # noqa: E402


def regression():
    """A matrix to learn, and its loss on inputs whose columns are nearly alike."""
    torch.manual_seed(0)
    inputs = torch.randn(200, 1) + 0.05 * torch.randn(200, 12)
    wanted = inputs @ torch.randn(12, 12)
    return torch.zeros(12, 12, requires_grad=True), lambda x: (inputs @ x - wanted).square().mean()


def descend(optimizer, matrix, loss, steps):
    for step in steps:
        optimizer.param_groups[0]["lr"] = 0.1 * (1 - step / 100)
        loss(matrix).backward()
        optimizer.step()
        optimizer.zero_grad()
    return loss(matrix).item()


def test_it_beats_adam_where_inputs_are_correlated():
    (ours, loss), (adams, _) = regression(), regression()
    with_adam = descend(torch.optim.Adam([adams], betas=(0.9, 0.98)), adams, loss, range(100))
    assert descend(Soap([ours], 0.1, weight_decay=0), ours, loss, range(100)) < with_adam / 10


def test_a_stopped_run_goes_on_as_if_it_had_not_stopped():
    matrix, loss = regression()
    optimizer = Soap([matrix], 0.1, weight_decay=0.05)
    descend(optimizer, matrix, loss, range(30))
    restored, state = copy.deepcopy((matrix, optimizer.state_dict()))
    resumed = Soap([restored], 0.1, weight_decay=0.05)
    resumed.load_state_dict(state)
    descend(optimizer, matrix, loss, range(30, 50))
    descend(resumed, restored, loss, range(30, 50))
    assert torch.equal(restored, matrix)
