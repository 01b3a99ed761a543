"""Writes a checkpoint as the two ONNX files that models/widgets.md describes, and as weights to fine-tune."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from .network import HEIGHT, STRIDE, WIDTH, Detector, boxes_from_distances, cell_centres
from .training import Heads
from .voters import Voters


class DecodedDetector(nn.Module):
    """Bytes in; probabilities, and boxes in input pixels, out."""

    def __init__(self, detector: Detector) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, bgr: Tensor) -> tuple[Tensor, ...]:
        maps = self.detector(bgr.float().permute(0, 3, 1, 2)[:, [2, 1, 0]])
        centres = cell_centres(maps.features)
        widgets = [boxes_from_distances(maps.boxes, centres), maps.classes.sigmoid()]
        containers = [boxes_from_distances(maps.container_boxes, centres), maps.containers.sigmoid()]
        areas = maps.states.sigmoid(), maps.zones.sigmoid(), maps.lines.sigmoid()
        return torch.cat(widgets, -1), torch.cat(containers, -1), *areas, maps.features


class DecodedVoters(nn.Module):
    def __init__(self, voters: Voters) -> None:
        super().__init__()
        self.voters = voters

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        return tuple(torch.cat(voter(features)[::-1], -1) for voter in (self.voters.yolo, self.voters.ssd))


def export(checkpoint: Path, folder: Path) -> None:
    model = Heads(pretrained=False)
    model.load_state_dict(torch.load(checkpoint, "cpu")["average"])
    halved = {name: t.half() if t.ndim == 4 else t for name, t in model.state_dict().items()}
    torch.save(halved, folder / "widgets.pt")
    image = torch.zeros(1, HEIGHT, WIDTH, 3, dtype=torch.uint8)
    outputs = ["widgets", "containers", "states", "zones", "lines", "features"]
    write(DecodedDetector(model.detector), image, "bgr", [1, 2], outputs, folder / "widgets.onnx")
    features = torch.zeros(1, model.detector.widget_head.in_channels, HEIGHT // STRIDE, WIDTH // STRIDE)
    write(
        DecodedVoters(model.voters),
        features,
        "features",
        [2, 3],
        ["yolo", "ssd"],
        folder / "widget-voters.onnx",
    )


def write(
    model: nn.Module, example: Tensor, name: str, sides: list[int], outputs: list[str], path: Path
) -> None:
    """`sides` are the input's axes of height and width, which stay free for landscape and tablets."""
    written = io.BytesIO()
    free = {name: dict(zip(sides, ("height", "width"), strict=True))}
    torch.onnx.export(
        model.eval(),
        (example,),
        written,  # type: ignore[arg-type]
        input_names=[name],
        output_names=outputs,
        dynamic_axes=free,
        opset_version=17,
        dynamo=False,
    )
    graph = onnx.load_from_string(written.getvalue())
    store_kernels_in_half_precision(graph.graph)
    onnx.save(graph, path)


def store_kernels_in_half_precision(graph: onnx.GraphProto) -> None:
    """Halves the file. The runtime casts them back once, on loading."""
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) == 4:
            name = weights.name
            weights.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half")
            )
            graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
