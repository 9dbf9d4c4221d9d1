import pytest
import torch

from kg_assets.models.kernels import Distances, HiddenLayer, Sides

SIGNS = torch.tensor([1.0, -1.0] * 8, dtype=torch.float64)
BIAS = torch.tensor([0.5], dtype=torch.float64)


@pytest.mark.parametrize(
    ("fast", "plain"),
    [
        (Distances, lambda left, right: -(left[:, None] - right).norm(dim=2)),
        (
            lambda left, right: HiddenLayer(left, right, signs=SIGNS, bias=BIAS),
            lambda left, right: (left[:, None] + right).relu() @ SIGNS + BIAS,
        ),
    ],
    ids=["distances", "hidden layer"],
)
def test_scores_and_gradients_equal_those_of_the_plain_formula(fast, plain):
    torch.manual_seed(0)
    sides = [torch.randn(rows, 16, dtype=torch.float64, requires_grad=True) for rows in (70, 300)]
    errors = torch.randn(70, 300, dtype=torch.float64)
    found, expected = fast(*sides).scores(), plain(*sides)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(scores, sides, errors) for scores in (found, expected)))


@pytest.mark.parametrize(
    ("end", "expected"), [("head_bias", [[3, 3], [4, 4]]), ("tail_bias", [[3, 4], [3, 4]])]
)
def test_the_bias_of_either_end_is_added_to_a_block(end, expected):
    sides = Sides(torch.ones(2, 2), torch.ones(2, 2), **{end: torch.tensor([[1.0], [2.0]])})
    assert sides.scores().tolist() == expected


def test_a_distance_of_zero_has_a_finite_gradient():
    point = torch.ones(1, 4, requires_grad=True)
    Distances(point, point.detach()).scores().sum().backward()
    assert point.grad.isfinite().all()
