"""Muon for the hidden convolutions and AdamW for the rest."""

import torch
from torch import Tensor, nn

WEIGHT_DECAY = 0.05


class Optimiser:
    """torch's Muon takes only matrices, so it steps flat views that share the kernels' memory."""

    def __init__(self, model: nn.Module) -> None:
        trained = [p for p in model.parameters() if p.requires_grad]
        self.kernels = [p for p in trained if is_hidden_kernel(p)]
        self.matrices = [flattened(kernel.detach()) for kernel in self.kernels]
        self.parts = [
            torch.optim.Muon(self.matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW([p for p in trained if not is_hidden_kernel(p)], weight_decay=0.0, fused=True),
        ]

    def step(self, learning_rate: float) -> None:
        for kernel, matrix in zip(self.kernels, self.matrices, strict=True):
            gradient = kernel.grad
            matrix.grad = None if gradient is None else gradient.permute(0, 2, 3, 1).flatten(1)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = learning_rate
            part.step()


def is_hidden_kernel(parameter: Tensor) -> bool:
    return parameter.ndim == 4 and min(parameter.shape[:2]) >= 32


def flattened(channels_last_kernel: Tensor) -> Tensor:
    return channels_last_kernel.permute(0, 2, 3, 1).view(len(channels_last_kernel), -1)
