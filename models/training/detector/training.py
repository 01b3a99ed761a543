"""The training loop: scheduled by the clock, resumable, and open to screens that arrive while it runs."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from .labels import read_folder
from .losses import losses
from .network import Detector
from .optimiser import Optimiser
from .samples import Pool, Sample
from .voters import Voters

WARM_UP_STEPS = 60
# The learning rate holds until this share of the time has passed, then falls to nothing.
DECAY_FROM = 0.35
SAVE_EVERY_S = 120
# The voters are tiny, and need only one step in this many.
VOTERS_EVERY = 4


@dataclass(frozen=True)
class Plan:
    """`folders` maps each labelled folder to its share of the draws."""

    folders: dict[Path, float]
    hold_out: list[str]
    checkpoint: Path
    minutes: float
    batch: int
    learning_rate: float


class Heads(nn.Module):
    """All that is trained."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.detector, self.voters = Detector(pretrained), Voters()


class Trainer:
    def __init__(self, plan: Plan, model: Heads) -> None:
        self.plan = plan
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model = model.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = AveragedModel(self.model, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
        self.progress, self.seen = 0.0, 0
        if plan.checkpoint.exists():
            saved = torch.load(plan.checkpoint, self.device)
            self.model.load_state_dict(saved["model"])
            self.average.module.load_state_dict(saved["average"])
            self.progress, self.seen = saved["progress"], saved["seen"]
        self.optimiser = Optimiser(self.model)
        self.rng = np.random.default_rng(self.seen)
        self.steps = 0

    def run(self) -> None:
        """Spreads what is left of the schedule over the plan's minutes."""
        started, resumed_at = time.monotonic(), self.progress
        while self.progress < 1:
            pools, shares = self.read_pools()
            totals, first_step, save_at = Counter[str](), self.steps, time.monotonic() + SAVE_EVERY_S
            while self.progress < 1 and time.monotonic() < save_at:
                chosen = self.rng.choice(len(pools), self.plan.batch, p=shares)
                totals.update(self.step([pools[i].draw(self.rng) for i in chosen]))
                elapsed = (time.monotonic() - started) / (60 * self.plan.minutes)
                self.progress = min(1.0, resumed_at + (1 - resumed_at) * elapsed)
            self.save()
            means = ", ".join(
                f"{name} {total / (self.steps - first_step):.3f}" for name, total in totals.items()
            )
            print(f"{self.progress:4.0%}, {self.seen} samples: {means}", flush=True)

    def read_pools(self) -> tuple[list[Pool], np.ndarray]:
        read = {folder: read_folder(folder, self.plan.hold_out) for folder in self.plan.folders}
        shares = np.array([self.plan.folders[folder] for folder, screens in read.items() if screens])
        if not len(shares):
            raise SystemExit("there are no labelled screens to train on; check the folders and --hold-out")
        return [Pool(screens) for screens in read.values() if screens], shares / shares.sum()

    def step(self, samples: list[Sample]) -> dict[str, float]:
        images = torch.from_numpy(np.stack([s.rgb for s in samples])).to(self.device).permute(0, 3, 1, 2)
        halved = has_fast_bfloat16(self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=halved):
            maps = self.model.detector(images.to(torch.bfloat16 if halved else torch.float32))
        terms = losses(maps, samples)
        total = torch.stack(list(terms.values())).sum()
        if self.steps % VOTERS_EVERY == 0:
            total = total + self.model.voters.loss(maps.features, samples)
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 10.0, foreach=True)
        self.steps += 1
        self.seen += len(samples)
        pace = min(self.steps / WARM_UP_STEPS, 1.0, (1 - self.progress) / (1 - DECAY_FROM))
        self.optimiser.step(self.plan.learning_rate * pace)
        self.model.zero_grad()
        if self.steps % 2 == 0:
            self.average.update_parameters(self.model)
        return {name: term.item() for name, term in terms.items()}

    def save(self) -> None:
        weights = {"model": self.model.state_dict(), "average": self.average.module.state_dict()}
        unfinished = self.plan.checkpoint.with_suffix(".part")
        torch.save({**weights, "progress": self.progress, "seen": self.seen}, unfinished)
        unfinished.replace(self.plan.checkpoint)


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())
