"""The network as Xue and others describe it: 128 x 128 x 3 down to 8 x 8 x 8, and back."""

from itertools import pairwise

import torch
from torch import nn

CHANNELS = (64, 32, 16, 8)


class Autoencoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential()
        for inputs, outputs in pairwise((3, *CHANNELS)):
            self.encoder.extend([convolution(inputs, outputs), nn.ReLU(), nn.MaxPool2d(2)])
        self.decoder = nn.Sequential()
        for inputs, outputs in pairwise((CHANNELS[-1], *reversed(CHANNELS))):
            self.decoder.extend([convolution(inputs, outputs), nn.ReLU(), nn.Upsample(scale_factor=2)])
        # Most of a wireframe is black. Starting near that keeps the first steps from killing the ReLUs.
        self.decoder.extend([convolution(CHANNELS[0], 3, bias=-1.5), nn.Sigmoid()])

    def forward(self, wireframes: torch.Tensor) -> torch.Tensor:
        return self.decoder(self.encoder(wireframes))


def convolution(inputs: int, outputs: int, bias: float = 0.01) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, outputs, kernel_size=3, padding=1)
    nn.init.xavier_uniform_(layer.weight)
    layer.bias = nn.Parameter(torch.full((outputs,), bias))
    return layer
