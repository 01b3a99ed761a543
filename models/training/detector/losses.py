"""Matches labels to cells and scores the network's maps against them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from .labels import CLASSES, CONTAINER, FIRST_STATE, KIND, LAYER, UNKNOWN, WIDGET
from .network import Maps, boxes_from_distances, cell_centres
from .samples import Sample

CELLS_PER_LABEL = 9
# Where sliders are not labelled they are still rare. At zero, underlined fields pass for sliders.
UNLABELLED_SLIDER_WEIGHT = 0.25


class Matches(NamedTuple):
    """The cells that answer for a label: index in the batch, cell, and that label's row."""

    images: Tensor
    cells: Tensor
    labels: Tensor


def area(boxes: Tensor) -> Tensor:
    sides = (boxes[..., 2:] - boxes[..., :2]).clamp(min=0)
    return sides[..., 0] * sides[..., 1]


def overlap(a: Tensor, b: Tensor) -> Tensor:
    """Intersection over union."""
    shared = area(torch.cat([a[..., :2].maximum(b[..., :2]), a[..., 2:].minimum(b[..., 2:])], -1))
    return shared / (area(a) + area(b) - shared + 1e-6)


def box_error(found: Tensor, truth: Tensor) -> Tensor:
    """1 - IoU, plus each edge's error relative to the label's size, which pulls even without overlap."""
    size = (truth[:, 2:] - truth[:, :2]).repeat(1, 2) + 4
    return 1 - overlap(found, truth) + 0.5 * ((found - truth).abs() / size).log1p().mean(1)


def layer_of(samples: list[Sample], layer: int, device: torch.device) -> list[Tensor]:
    return [torch.from_numpy(s.labels[s.labels[:, LAYER] == layer]).to(device) for s in samples]


def closeness(labels: Tensor, centres: Tensor) -> Tensor:
    """(labels, cells): a Gaussian around each label's centre, as wide as a quarter of the label."""
    middle = (labels[:, None, :2] + labels[:, None, 2:4]) / 2
    spread = ((labels[:, None, 2:4] - labels[:, None, :2]) / 4).clamp(min=3.5)
    distance = ((centres - middle) / spread).square()
    return (-0.5 * (distance[..., 0] + distance[..., 1]).clamp(max=40)).exp()


@torch.no_grad()
def match(logits: Tensor, boxes: Tensor, labelled: list[Tensor], centres: Tensor) -> Matches:
    """Each label takes the cells near its centre that already predict it best."""
    found = []
    for image, labels in enumerate(labelled):
        near, cells = closeness(labels, centres).topk(5 * CELLS_PER_LABEL, dim=1)
        fit = overlap(boxes[image, cells], labels[:, None, :4])
        score = logits[image, cells, labels[:, KIND, None].long()].sigmoid()
        merit = near * (near > 0.1) * (fit + 0.1).square() * (score + 0.05).sqrt()
        merit, best = merit.topk(CELLS_PER_LABEL, dim=1)
        cells = cells.gather(1, best)
        claims = merit.new_zeros(len(centres)).scatter_reduce(0, cells.flatten(), merit.flatten(), "amax")
        label, rank = ((merit > 0) & (merit == claims[cells])).nonzero(as_tuple=True)
        found.append((torch.full_like(label, image), cells[label, rank], labels[label]))
    return Matches(*(torch.cat(column) for column in zip(*found, strict=True)))


def detection_loss(logits: Tensor, boxes: Tensor, matches: Matches, known: Tensor) -> Tensor:
    """Quality focal loss, weighted by `known`, and the error of the matched boxes."""
    found, truth = boxes[matches.images, matches.cells], matches.labels[:, :4]
    quality = torch.zeros_like(logits)
    fit = overlap(found.detach(), truth)
    quality[matches.images, matches.cells, matches.labels[:, KIND].long()] = 0.2 + 0.8 * fit
    focal = cross_entropy(logits, quality, reduction="none") * (logits.sigmoid() - quality).square()
    return ((focal * known).sum() * 1.5 + box_error(found, truth).sum() * 1.5) / max(len(truth), 50)


def state_loss(states: Tensor, matches: Matches) -> Tensor:
    truth = matches.labels[:, FIRST_STATE:]
    known = truth != UNKNOWN
    errors = cross_entropy(states[matches.images, matches.cells], truth.clamp(min=0), reduction="none")
    return ((errors * known).sum(0) / known.sum(0).clamp(min=100)).sum()


def map_loss(logits: Tensor, truth_and_weights: list[tuple[np.ndarray, np.ndarray]]) -> Tensor:
    truth, weights = (
        torch.from_numpy(np.stack(m)).to(logits.device) for m in zip(*truth_and_weights, strict=True)
    )
    return cross_entropy(logits, truth, weights)


def losses(maps: Maps, samples: list[Sample]) -> dict[str, Tensor]:
    """The weighted terms, to be summed. What a screen's labels leave out costs nothing."""
    device, centres = maps.classes.device, cell_centres(maps.features)
    complete = torch.tensor([s.complete for s in samples], device=device)[:, None, None]

    boxes = boxes_from_distances(maps.boxes, centres)
    widgets = match(maps.classes, boxes, layer_of(samples, WIDGET, device), centres)
    known = torch.ones_like(maps.classes)
    known[..., CLASSES.index("slider")] = torch.where(complete[..., 0], 1.0, UNLABELLED_SLIDER_WEIGHT)
    known[widgets.images, widgets.cells] = 1.0
    outlines = boxes_from_distances(maps.container_boxes, centres)
    containers = match(maps.containers, outlines, layer_of(samples, CONTAINER, device), centres)
    return {
        "widgets": detection_loss(maps.classes, boxes, widgets, known),
        "states": 0.12 * state_loss(maps.states, widgets),
        "containers": 0.25 * detection_loss(maps.containers, outlines, containers, complete),
        "zones": 2.0 * map_loss(maps.zones, [(s.zones, s.zone_weights) for s in samples]),
        "lines": 6.0 * map_loss(maps.lines, [(s.lines, s.line_weights) for s in samples]),
    }
