"""The two other heads of the vote. The detector's own head is the RetinaNet-style third.

They read the detector's features and never change them, so they cost it nothing.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, smooth_l1_loss

from .labels import CLASSES, KIND, WIDGET
from .losses import closeness, layer_of, overlap
from .network import CHANNELS, STRIDE, cell_centres, per_cell
from .samples import Sample

BACKGROUND = len(CLASSES)
# Width and height in input pixels: an icon, a word, a line, a tile, a button and a picture.
DEFAULT_BOXES = ((18, 18), (50, 13), (160, 16), (52, 52), (240, 40), (200, 160))
YOLO_ANCHOR = 32.0


def head(outputs: int) -> nn.Sequential:
    hidden = nn.Conv2d(CHANNELS, CHANNELS, 1)
    return nn.Sequential(hidden, nn.ReLU(), nn.Conv2d(CHANNELS, outputs, 1))


def corners(centre: Tensor, size: Tensor) -> Tensor:
    return torch.cat([centre - size / 2, centre + size / 2], -1)


def centre_and_size(boxes: Tensor) -> tuple[Tensor, Tensor]:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2, boxes[..., 2:4] - boxes[..., :2]


class Yolo(nn.Module):
    """The cells at a widget's centre give objectness, class, the centre's offset and the log size."""

    def __init__(self) -> None:
        super().__init__()
        self.head = head(1 + len(CLASSES) + 4)

    def raw(self, features: Tensor) -> list[Tensor]:
        objectness, *rest = per_cell(self.head(features)).split([1, len(CLASSES), 2, 2], -1)
        return [objectness - 4, *rest]

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        objectness, classes, offset, size = self.raw(features)
        boxes = corners(cell_centres(features) + offset * STRIDE, size.exp() * YOLO_ANCHOR)
        return objectness.sigmoid() * classes.softmax(-1), boxes

    def loss(self, features: Tensor, labels: Tensor) -> Tensor:
        objectness, classes, offset, size = (part[0] for part in self.raw(features))
        centres = cell_centres(features)
        middle, sides = centre_and_size(labels)
        cells = torch.cdist(middle, centres).topk(3, largest=False).indices
        present = torch.zeros_like(objectness).index_fill(0, cells.flatten(), 1.0)
        kinds = labels[:, KIND].long().repeat_interleave(3)
        return (
            binary_cross_entropy_with_logits(objectness, present, reduction="sum")
            + cross_entropy(classes[cells.flatten()], kinds, reduction="sum")
            + (offset[cells] - (middle[:, None] - centres[cells]) / STRIDE).abs().sum()
            + 3 * (size[cells] - (sides[:, None] / YOLO_ANCHOR).log()).abs().sum()
        )


class Ssd(nn.Module):
    """Default boxes at each cell, a softmax with a background class, and mined hard negatives."""

    shapes: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.head = head(len(DEFAULT_BOXES) * (BACKGROUND + 1 + 4))
        self.register_buffer("shapes", torch.tensor(DEFAULT_BOXES, dtype=torch.float32), persistent=False)

    def raw(self, features: Tensor) -> list[Tensor]:
        maps = per_cell(self.head(features)).reshape(-1, len(DEFAULT_BOXES), BACKGROUND + 1 + 4)
        return list(maps.split([BACKGROUND + 1, 2, 2], -1))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """For one image: each cell's surest default box."""
        classes, offset, size = self.raw(features)
        boxes = corners(cell_centres(features)[:, None] + offset * self.shapes / 4, size.exp() * self.shapes)
        chances = classes.softmax(-1)
        surest = chances[..., BACKGROUND:].argmin(1, keepdim=True)
        scores = chances.gather(1, surest.expand(-1, 1, BACKGROUND))
        return scores.transpose(0, 1), boxes.gather(1, surest.expand(-1, 1, 4)).transpose(0, 1)

    def loss(self, features: Tensor, labels: Tensor) -> Tensor:
        classes, offset, size = self.raw(features)
        centres = cell_centres(features)
        near = closeness(labels, centres).topk(9).indices
        fit = overlap(corners(centres[near][:, :, None], self.shapes), labels[:, None, None, :4])
        enough = (0.9 * fit.amax((1, 2), keepdim=True)).clamp(max=0.5)
        label, rank, shape = (fit >= enough).nonzero(as_tuple=True)
        cell = near[label, rank]
        truth = torch.full_like(classes[..., 0], BACKGROUND, dtype=torch.long)
        truth[cell, shape] = labels[label, KIND].long()
        errors = cross_entropy(classes.flatten(0, 1), truth.flatten(), reduction="none").view_as(truth)
        hardest = errors[truth == BACKGROUND].topk(3 * len(cell) + 10).values
        middle, sides = centre_and_size(labels[label])
        found = torch.cat([offset[cell, shape], size[cell, shape]], -1)
        wanted = torch.cat(
            [4 * (middle - centres[cell]) / self.shapes[shape], (sides / self.shapes[shape]).log()], -1
        )
        return (
            errors[cell, shape].sum()
            + hardest.sum()
            + 2 * smooth_l1_loss(found, wanted, reduction="sum", beta=0.1)
        )


class Voters(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.yolo, self.ssd = Yolo(), Ssd()

    def loss(self, features: Tensor, samples: list[Sample]) -> Tensor:
        labelled = layer_of(samples, WIDGET, features.device)
        pairs = zip(features.detach().float().split(1), labelled, strict=True)
        terms = [self.yolo.loss(maps, labels) + self.ssd.loss(maps, labels) for maps, labels in pairs]
        return torch.stack(terms).sum() / (30 * sum(map(len, labelled)) + 100)
