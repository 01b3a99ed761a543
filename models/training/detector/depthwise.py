"""Halves the cost of a training step on a CPU, most of which goes to a few depthwise convolutions."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d


def make_cheap_to_train(trunk: nn.Module) -> None:
    """Freezes the large and the strided depthwise kernels, which are general filters already."""
    for parent in list(trunk.modules()):
        for name, layer in parent.named_children():
            if not isinstance(layer, nn.Conv2d) or layer.groups == 1:
                continue
            if layer.stride != (1, 1):
                setattr(parent, name, FrozenHalving(layer.weight))
            elif layer.kernel_size != (3, 3):
                layer.requires_grad_(False)


class FrozenHalving(nn.Module):
    """A fixed depthwise convolution with a stride of two."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight, requires_grad=False)

    def forward(self, maps: Tensor) -> Tensor:
        kernel = self.weight.to(maps.dtype)
        return Halving.apply(maps, kernel) if self.training else depthwise(maps, kernel, stride=2)


class Halving(torch.autograd.Function):
    """Its gradient is an unstrided convolution of the spread-out gradient, which has a fast routine."""

    @staticmethod
    def forward(ctx: Any, maps: Tensor, kernel: Tensor) -> Tensor:  # noqa: ANN401
        ctx.save_for_backward(maps, kernel)
        return depthwise(maps, kernel, stride=2)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:  # noqa: ANN401
        maps, kernel = ctx.saved_tensors
        spread = torch.zeros_like(maps)
        spread[..., ::2, ::2] = gradients[0]
        return depthwise(spread, kernel.flip(2, 3), stride=1), None


def depthwise(maps: Tensor, kernel: Tensor, stride: int) -> Tensor:
    return conv2d(
        maps, kernel, stride=stride, padding=int(kernel.shape[-1]) // 2, groups=int(kernel.shape[0])
    )
