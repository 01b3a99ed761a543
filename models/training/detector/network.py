"""The detector: a MobileNetV4 trunk, a feature pyramid and dense heads with one cell per 8 pixels."""

from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from .depthwise import make_cheap_to_train
from .labels import CLASSES, CONTAINERS, STATES, ZONES

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTH, HEIGHT = 320, 640
STRIDE = 8
CHANNELS = 64
# The map of text lines is finer than the grid: this many rows and columns to a cell.
LINE_ROWS, LINE_COLUMNS = 4, 2
RARE_PRIOR = -4.0


class Maps(NamedTuple):
    """Raw outputs. All but `lines` and `features` are (batch, cells, channels)."""

    classes: Tensor
    boxes: Tensor
    states: Tensor
    containers: Tensor
    container_boxes: Tensor
    zones: Tensor
    lines: Tensor
    features: Tensor


def block(inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def predictor(outputs: int, rare: int) -> nn.Conv2d:
    """A last layer whose first `rare` outputs start near a probability of zero."""
    layer = nn.Conv2d(CHANNELS, outputs, 1)
    nn.init.normal_(layer.weight, std=0.01)
    layer.bias = nn.Parameter(torch.tensor([RARE_PRIOR] * rare + [1.0] * (outputs - rare)))
    return layer


def per_cell(maps: Tensor) -> Tensor:
    return maps.float().permute(0, 2, 3, 1).flatten(1, 2)


def cell_centres(features: Tensor) -> Tensor:
    """(cells, 2): x and y in input pixels, row by row."""
    ones = torch.ones_like(features[0, 0], dtype=torch.float32)
    return (torch.stack([ones.cumsum(1), ones.cumsum(0)], -1).flatten(0, 1) - 0.5) * STRIDE


def boxes_from_distances(raw: Tensor, centres: Tensor) -> Tensor:
    """sinh reaches across the screen, and also lets a small box lie beside its cell's centre."""
    growth = raw.clamp(-2, 5.5).exp()
    distances = (growth - 1 / growth) * (STRIDE / 2)
    return torch.cat([centres - distances[..., :2], centres + distances[..., 2:]], -1)


def doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0)


class Detector(nn.Module):
    """Takes RGB in 0..255, with sides that are multiples of 32."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        trunk = dict(timm.create_model(BACKBONE, pretrained=pretrained).named_children())
        # The first layer is a general edge detector, and the costliest to train: it stays as it is.
        self.stem = nn.Sequential(trunk["conv_stem"], trunk["bn1"]).requires_grad_(False)
        self.stages = nn.ModuleList(list(trunk["blocks"].children())[:4])
        make_cheap_to_train(self.stages)
        self.from_4 = block(32, CHANNELS, 3, stride=2)
        self.from_8 = block(64, CHANNELS)
        self.from_16 = block(96, CHANNELS)
        self.from_32 = block(128, CHANNELS)
        self.whole_screen = nn.Conv2d(128, CHANNELS, 1)
        self.whole_row = nn.Conv2d(96, CHANNELS, 1)
        self.merge_16 = block(CHANNELS, CHANNELS, 3)
        self.merge_8 = block(CHANNELS, CHANNELS, 3)
        self.widget_tower = block(CHANNELS, CHANNELS, 3)
        self.widget_head = predictor(len(CLASSES) + 4 + len(STATES), rare=len(CLASSES))
        self.layout_tower = block(CHANNELS, CHANNELS, 3)
        self.container_head = predictor(len(CONTAINERS) + 4, rare=len(CONTAINERS))
        areas = len(ZONES) + LINE_ROWS * LINE_COLUMNS
        self.area_head = predictor(areas, rare=areas)

    def pyramid(self, image: Tensor) -> Tensor:
        levels = [self.stem.eval()((image - 114.0) / 58.0)]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        _, at_4, at_8, at_16, at_32 = levels
        # Dialogs and list rows are known by context that is wider than the convolutions see.
        coarse = self.from_32(at_32) + self.whole_screen(at_32.mean((2, 3), keepdim=True))
        rows = self.whole_row(at_16.mean(3, keepdim=True))
        middle = self.merge_16(self.from_16(at_16) + doubled(coarse) + rows)
        merged: Tensor = self.merge_8(self.from_8(at_8) + self.from_4(at_4) + doubled(middle))
        return merged

    def forward(self, image: Tensor) -> Maps:
        shared = self.pyramid(image)
        features, layout = self.widget_tower(shared), self.layout_tower(shared)
        classes, boxes, states = per_cell(self.widget_head(features)).split(
            [len(CLASSES), 4, len(STATES)], -1
        )
        containers, container_boxes = per_cell(self.container_head(layout)).split([len(CONTAINERS), 4], -1)
        areas = self.area_head(layout).float()
        batch, _, rows, columns = areas.shape
        lines = areas[:, len(ZONES) :].reshape(batch, LINE_ROWS, LINE_COLUMNS, rows, columns)
        lines = lines.permute(0, 3, 1, 4, 2).reshape(batch, rows * LINE_ROWS, columns * LINE_COLUMNS)
        zones = per_cell(areas[:, : len(ZONES)])
        return Maps(classes, boxes, states, containers, container_boxes, zones, lines, features)
