"""Names that are numbered as they are met, and learned rows that grow with them. No list is made beforehand."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

LEAST_ROWS = 64


class Names(dict[str, int]):
    """``names[name]`` is a name's number, and gives a new name the next one. ``listed[number]`` is the name."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.listed: list[str] = []
        self.replace(names)

    def __missing__(self, name: str) -> int:
        number = self[name] = len(self.listed)
        self.listed.append(name)
        return number

    def replace(self, names: Iterable[str]) -> None:
        """Hold these names, in this order, and no others."""
        self.listed = list(dict.fromkeys(names))
        self.clear()
        self.update({name: number for number, name in enumerate(self.listed)})


class Table(nn.Module):
    """A row of ``width`` weights for each of ``names``. New rows are normal, with the standard deviation ``scale``.

    The ``Trainer`` stores the names with the weights. Rows may be added only while no loss awaits its backward pass.
    """

    def __init__(self, names: Names, width: int, scale: float = 1.0) -> None:
        super().__init__()
        self.names, self.scale, self.seed = names, scale, int(torch.randint(2**31, ()))
        self.weight = nn.Parameter(torch.zeros(0, width))

    def forward(self, numbers: Tensor) -> Tensor:
        """The rows with these numbers."""
        return nn.functional.embedding(numbers, self.grown())

    def rows(self) -> Tensor:
        """All names' rows."""
        return self.grown()[: len(self.names)]

    def grown(self) -> Tensor:
        """The weights, with a row for every name and some to spare."""
        while (count := len(self.weight)) < max(len(self.names), 1):
            generator = torch.Generator().manual_seed(self.seed + count)
            added = torch.randn(max(LEAST_ROWS, count // 4), self.weight.shape[1], generator=generator)
            self.weight.data = torch.cat([self.weight.data, self.scale * added.to(self.weight)])
            self.weight.grad = None
        return self.weight
