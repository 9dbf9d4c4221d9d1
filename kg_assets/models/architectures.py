"""The paper's ten models: how each is built in PyKEEN, and how it scores a block.

`h` and `t` hold some rows of each of the model's entity tables, shape: (nodes, width), and `r` one row of
each relation table, shape: (width,). Complex numbers are interleaved real and imaginary parts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch.nn.functional import conv2d, normalize
from torch.nn.init import orthogonal_

from kg_assets.models.kernels import Distances, HiddenLayer, PlaneDistances, Sides, SquaredDistances

Rows: TypeAlias = Sequence[Tensor]


@dataclass(frozen=True)
class Architecture:
    sides: Callable[[Any, Rows, Rows, Rows], Sides]
    """From the model's interaction module, `h`, `r` and `t`."""
    options: Callable[[int], dict[str, Any]]
    """The PyKEEN class's arguments, from the number of real values in an entity's embedding."""
    shared_rate: Callable[[int], float] = lambda dimension: 0.1
    """The learning rate of the weights that all nodes share, against that of the nodes' own."""
    constrain: Callable[[Rows], None] = lambda relations: None
    """Puts the relation tables back within the model's constraints, in place."""
    start: Callable[[Any], None] = lambda layers: None
    """Sets the first weights of the interaction module, in place."""
    cells: int = 2**20
    """The most drug-disease pairs in one step."""
    mixed: Callable[[Rows, Rows, Tensor, Rows], Sides] | None = None
    """Stands in for `mixed_sides` where `sides` cannot take a row of `r` for each head."""

    def mixed_sides(self, layers: Any, h: Rows, r: Rows, places: Tensor, t: Rows) -> Sides:
        """A block whose heads differ in relation. `places` is sorted, and gives each head's row of `r`."""
        if self.mixed:
            return self.mixed(h, r, places, t)
        return self.sides(layers, h, [rows.index_select(0, places) for rows in r], t)


def _rescal(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    return Sides(h[0] @ r[0].view(h[0].shape[1], -1), t[0])


def _rescal_mixed(h: Rows, r: Rows, places: Tensor, t: Rows) -> Sides:
    width = h[0].shape[1]
    groups = zip(torch.split(h[0], places.bincount().tolist()), r[0].view(-1, width, width), strict=True)
    return Sides(torch.cat([heads @ matrix for heads, matrix in groups]), t[0])


def _distmult(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    return Sides(h[0] * r[0], t[0])


def _complex(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    return Sides(_complex_product(h[0], r[0]), t[0])


def _hole(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    places = torch.arange(len(r[0]), device=r[0].device)
    circulant = r[0].index_select(0, ((places - places[:, None]) % len(places)).ravel())
    return Sides(h[0] @ circulant.view(len(places), -1), t[0])


def _hole_mixed(h: Rows, r: Rows, places: Tensor, t: Rows) -> Sides:
    spectra = torch.view_as_real(torch.fft.rfft(r[0])).index_select(0, places)
    return Sides(
        torch.fft.irfft(torch.fft.rfft(h[0]) * torch.view_as_complex(spectra), n=h[0].shape[1]), t[0]
    )


def _transe(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    return Distances(h[0] + r[0], t[0])


def _transh(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    normal, translation = r
    left, right = (torch.addr(x, x @ normal, normal, alpha=-1) for x in (h[0], t[0]))
    return Distances(left + translation, right)


def _transh_mixed(h: Rows, r: Rows, places: Tensor, t: Rows) -> Sides:
    normals, translations = (rows.index_select(0, places) for rows in r)
    left = h[0] - (h[0] * normals).sum(dim=1, keepdim=True) * normals + translations
    return PlaneDistances(left, t[0], normals=normals)


def _rotate(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    return Distances(_complex_product(h[0], r[0]), t[0])


def _mure(_: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    translation, stretch = r
    return SquaredDistances(h[0] * stretch + translation, t[0], h[1], t[2])


def _ermlp(layers: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    # ReLU commutes with a positive factor, so the sides can carry the size of the output weights.
    output = layers.hidden_to_score.weight[0]
    size = output.abs()
    of_head, of_relation, of_tail = (layers.hidden.weight * size[:, None]).chunk(3, dim=1)
    left = torch.addmm((of_relation @ r[0].t()).t() + layers.hidden.bias * size, h[0], of_head.T)
    return HiddenLayer(left, t[0] @ of_tail.T, signs=output.detach().sign(), bias=layers.hidden_to_score.bias)


def _conve(layers: Any, h: Rows, r: Rows, t: Rows) -> Sides:
    shape = layers.shape_info
    images = torch.cat([h[0], r[0].expand_as(h[0])], dim=1).view(
        -1, 1, 2 * shape.image_height, shape.image_width
    )
    return Sides(layers.hr1d(layers.hr2d(images).flatten(1)), t[0], tail_bias=t[1])


def _start_as_distance(layers: Any) -> None:
    """ERMLP's units start as coordinates of -relu(h + r - t), so that similar nodes score high."""
    identity = torch.eye(len(layers.hidden.weight))
    layers.hidden.weight.copy_(torch.cat([identity, identity, -identity], dim=1))
    layers.hidden_to_score.weight.fill_(-0.25)


def _start_as_identity(layers: Any) -> None:
    """ConvE starts with every unit active and passes the head through, so it learns from the first step."""
    convolution, linear = layers.hr2d[1], layers.hr1d[0]
    dimension = len(linear.weight)
    pixels = torch.eye(dimension, 2 * dimension).view(dimension, 1, -1, layers.shape_info.image_width)
    orthogonal_(convolution.weight)
    features = conv2d(pixels, convolution.weight.cpu()).flatten(1)
    linear.weight.copy_(torch.linalg.solve(features @ features.T + 0.1 * torch.eye(dimension), features))
    convolution.bias.fill_(0.5)
    linear.bias.copy_(0.3 - 0.5 * linear.weight.sum(dim=1))


def _complex_product(rows: Tensor, factor: Tensor) -> Tensor:
    left, right = (torch.view_as_complex(torch.unflatten(x, -1, (-1, 2))) for x in (rows, factor))
    return torch.view_as_real(left * right).flatten(1)


def _unit_normals(relations: Rows) -> None:
    relations[0].data.copy_(normalize(relations[0].data))


def _unit_rotations(relations: Rows) -> None:
    _unit_normals([relations[0].data.view(-1, 2)])


def _small(x: Tensor) -> Tensor:
    return 0.03 * torch.randn_like(x)


def _shifted(x: Tensor) -> Tensor:
    """Rows around a shared vector, whose product with a row can stand in for that row's bias."""
    return _small(x) + 1.5 * _units(x[0].flatten()).view_as(x[0])


# Relations start as transformations that keep lengths, so that every dimension learns at the same pace.
def _signs(x: Tensor) -> Tensor:
    return torch.randn_like(x).sign()


def _units(x: Tensor) -> Tensor:
    return normalize(torch.randn_like(x), dim=-1)


def _orthogonal(x: Tensor) -> Tensor:
    return torch.stack([orthogonal_(matrix) for matrix in x])


def _flat_spectrum(x: Tensor) -> Tensor:
    signal: Tensor = torch.fft.irfft(torch.fft.rfft(torch.randn_like(x)).sgn(), n=x.shape[-1])
    return signal


def _options(dimension: int, relations: Callable[[Tensor], Tensor], **more: Any) -> dict[str, Any]:
    return {
        "embedding_dim": dimension,
        "entity_initializer": _small,
        "relation_initializer": relations,
    } | more


def _conve_options(dimension: int) -> dict[str, Any]:
    if not any(dimension % height == 0 for height in range(2, int(dimension**0.5) + 1)) or dimension < 6:
        raise ValueError("an embedding must fold into an image of at least 2 x 3.")
    # Batch statistics would differ from one relation's block to the next, and the penalty replaces dropout.
    return _options(
        dimension,
        _small,
        output_channels=2,
        apply_batch_normalization=False,
        input_dropout=0.0,
        feature_map_dropout=0.0,
        output_dropout=0.0,
    )


ARCHITECTURES = {
    "rescal": Architecture(
        _rescal,
        lambda d: _options(d, _orthogonal, entity_initializer=_shifted),
        lambda d: 0.3 / d,
        mixed=_rescal_mixed,
    ),
    "transe": Architecture(
        _transe, lambda d: _options(d, _units, scoring_fct_norm=2, entity_constrainer=None)
    ),
    "distmult": Architecture(
        _distmult, lambda d: _options(d, _signs, entity_initializer=_shifted, entity_constrainer=None)
    ),
    "ermlp": Architecture(
        _ermlp,
        lambda d: _options(d, _small, hidden_dim=d),
        lambda d: 0.5 / d,
        start=_start_as_distance,
        cells=2**18,
    ),
    "transh": Architecture(
        _transh, lambda d: _options(d, _units), constrain=_unit_normals, mixed=_transh_mixed
    ),
    "complex": Architecture(_complex, lambda d: _options(d // 2, _units, entity_initializer=_shifted)),
    "hole": Architecture(
        _hole,
        lambda d: _options(d, _flat_spectrum, entity_initializer=_shifted, entity_constrainer=None),
        lambda d: 1 / d,
        mixed=_hole_mixed,
    ),
    "conve": Architecture(_conve, _conve_options, lambda d: 0.5 / d, start=_start_as_identity),
    "rotate": Architecture(_rotate, lambda d: _options(d // 2, _units), constrain=_unit_rotations),
    "mure": Architecture(
        _mure,
        lambda d: {
            "embedding_dim": d,
            "entity_initializer_kwargs": {"std": 0.03},
            "relation_matrix_initializer_kwargs": {"a": 0.5, "b": 1.5},
        },
    ),
}
