"""Writes the networks as ONNX graphs without weights, so that a robot can listen without torch.

Run `python -m voice_rl.navigation.training.export` after changing `networks.py`.
"""

from __future__ import annotations

import io
import json
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP
from voice_rl.navigation.networks import Actor, Critic, Ear
from voice_rl.navigation.sizes import STATE_SHAPES
from voice_rl.storage import BUNDLED


class _Listening(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ear, self.actor = Ear(), Actor()

    def forward(self, frames: Tensor, *state: Tensor) -> tuple[Tensor, ...]:
        heard, past_frames, past = self.ear(frames, state[0], state[1])
        log_pi, memory = self.actor(heard, state[2])
        speech = self.ear.speech(heard)[0, :, 0]
        return log_pi[0].exp(), self.ear.features(heard)[0], speech, past_frames, past, memory


class _Valuing(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.critic = Critic()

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
        dynamic_axes={"frames": {1: "time"}} if "frames" in shapes else None,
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
    listening, valuing = _Listening(), _Valuing()
    frames = {"frames": (1, 2 * FRAMES_PER_STEP, BANDS)}
    _export(listening, {**frames, **STATE_SHAPES}, folder / "listen.onnx")
    _export(valuing, {"offset": (1, 2)}, folder / "value.onnx")
    weights = {**listening.state_dict(), **valuing.state_dict()}
    rows = (f' "{name}": {json.dumps(list(x.shape))}' for name, x in weights.items())
    (folder / "shapes.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    export(BUNDLED)
