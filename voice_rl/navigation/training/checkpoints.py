"""Long training that carries on after an interruption."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn
from torch.optim import Optimizer

from voice_rl.errors import InputError
from voice_rl.navigation.training.checkpoint_file import is_checkpoint
from voice_rl.storage import holds_something, user_path, write_atomically

_EVERY_S = 60


class Checkpoint:
    """Weights, optimizer state and counters in one safetensors file.

    `job` describes the run, and a checkpoint of any other job is refused.
    """

    def __init__(
        self, path: Path | None, job: str, network: nn.Module, optimizers: Sequence[Optimizer]
    ) -> None:
        self._path = user_path(path) if path else None
        self._job, self._network, self._optimizers = job, network, optimizers
        self._saved_at = time.monotonic()

    def resume(self) -> dict[str, int]:
        """Restores the last save and returns its counters, or none on a first run."""
        if self._path is None or not holds_something(self._path):
            return {}
        way_out = "Delete it to start again."
        try:
            with safe_open(self._path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name) for name in file.keys()}
        except (SafetensorError, OSError) as error:
            raise InputError(f'The checkpoint "{self._path}" is damaged. {way_out}') from error
        if metadata.get("job") != self._job:
            raise InputError(f'"{self._path}" is from a run with other settings. {way_out}')
        self._network.load_state_dict({x: tensors.pop(x) for x in self._network.state_dict()})
        states = [optimizer.state_dict() for optimizer in self._optimizers]
        for name, tensor in tensors.items():
            optimizer, parameter, key = name.split("/")
            states[int(optimizer)]["state"].setdefault(int(parameter), {})[key] = tensor
        for target, state in zip(self._optimizers, states, strict=True):
            target.load_state_dict(state)
        return dict(json.loads(metadata["counters"]))

    def save_if_due(self, **counters: int) -> None:
        if self._path is None or time.monotonic() - self._saved_at < _EVERY_S:
            return
        if holds_something(self._path) and not is_checkpoint(self._path):
            return  # Another file has taken the name. Training can finish without a checkpoint.
        tensors: dict[str, torch.Tensor] = dict(self._network.state_dict())
        for index, optimizer in enumerate(self._optimizers):
            for parameter, state in optimizer.state_dict()["state"].items():
                tensors.update({f"{index}/{parameter}/{key}": x for key, x in state.items()})
        tensors = {name: x.contiguous() for name, x in tensors.items()}
        metadata = {"job": self._job, "counters": json.dumps(counters)}
        write_atomically(self._path, save(tensors, metadata))
        self._saved_at = time.monotonic()
