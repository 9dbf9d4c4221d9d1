import pytest
import torch

from kg_assets.models.products import product


@pytest.mark.parametrize("rows", [(3, 5), (401, 333), (1, 2**17)], ids=["small", "large", "one row"])
@pytest.mark.parametrize("strided", [False, True])
def test_a_product_and_its_gradients_equal_those_in_double_precision(rows, strided):
    torch.manual_seed(0)
    sides = [torch.randn(count, 14, requires_grad=True) for count in rows]
    left, right = (side[:, ::2] if strided else side for side in sides)
    errors = torch.randn(rows[1]).expand(rows) if strided else torch.randn(rows)
    found, expected = product(left, right), (left.double() @ right.double().T).float()
    with torch.no_grad():
        assert product(left, right).equal(found)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(it, sides, errors, retain_graph=True) for it in (found, expected))
    torch.testing.assert_close(*gradients, atol=0.01, rtol=1e-4)
