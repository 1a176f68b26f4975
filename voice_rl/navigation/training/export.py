"""Writes the networks as ONNX graphs without weights, so that a robot can listen without torch.

Run `python -m voice_rl.navigation.training.export` after changing one.
"""

from __future__ import annotations

import io
import json
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP
from voice_rl.navigation.networks import ActorNetwork, CriticNetwork
from voice_rl.navigation.sizes import ACTOR_STATE
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.perception.sizes import EAR_STATE, EAR_WIDTH
from voice_rl.storage import BUNDLED


class _Ear(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ear = EarNetwork()

    def forward(self, frames: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        stream, *after = self.ear(frames, *state)
        return stream[0], self.ear.features(stream)[0], self.ear.speech(stream)[0, :, 0], *after


class _Actor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.actor = ActorNetwork()

    def forward(self, stream: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        log_pi, after = self.actor(stream, state)
        return log_pi[0].exp(), after


class _Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.critic = CriticNetwork()

    def forward(self, offset: Tensor) -> Tensor:
        return self.critic.forward(offset)


def _export(network: nn.Module, shapes: dict[str, tuple[int, ...]], path: Path) -> None:
    for weight in network.parameters():
        nn.init.normal_(weight)  # The exporter would merge weights that are equal.
    file = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        tuple(torch.zeros(shape) for shape in shapes.values()),
        file,  # type: ignore[arg-type]
        input_names=list(shapes),
        dynamic_axes={"x": {1: "time"}} if len(shapes) > 1 else None,
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    for weight_slot in model.graph.initializer:
        onnx.external_data_helper.set_external_data(weight_slot, "brain")
        weight_slot.ClearField("raw_data")
    path.write_bytes(model.SerializeToString())


def export(folder: Path) -> None:
    graphs: dict[str, tuple[nn.Module, dict[str, tuple[int, ...]]]] = {
        "ear": (_Ear(), {"x": (1, 2 * FRAMES_PER_STEP, BANDS), **EAR_STATE}),
        "actor": (_Actor(), {"x": (1, 2, EAR_WIDTH), **ACTOR_STATE}),
        "critic": (_Critic(), {"x": (1, 2)}),
    }
    weights: dict[str, Tensor] = {}
    for name, (network, shapes) in graphs.items():
        _export(network, shapes, folder / f"{name}.onnx")
        weights |= network.state_dict()
    rows = (f' "{name}": {json.dumps(list(x.shape))}' for name, x in weights.items())
    (folder / "shapes.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    export(BUNDLED)
