"""Writes the networks as ONNX graphs without weights, so that a robot can listen without torch.

Run `python -m voice_rl.navigation.training.export` after changing one.
"""

from __future__ import annotations

import io
import json
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP
from voice_rl.motion.actions import BASIC
from voice_rl.navigation.networks import CriticNetwork, JudgeNetwork, ReflexNetwork, in_bytes
from voice_rl.navigation.sizes import OFFSET, REFLEX_STATE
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


class _Reflex(nn.Module):
    def __init__(self, name: str, network: ReflexNetwork) -> None:
        super().__init__()
        self.add_module(name, network)

    def forward(self, stream: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        log_pi, after = next(self.children())(stream, state)
        return log_pi[0].exp(), after


class _ByteProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, scale: Tensor) -> Tensor:
        return x @ (weight * scale)

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, scale: Any) -> Any:
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", x, weight, scale)
        return product.setType(x.type().with_sizes([1, None, weight.type().sizes()[1]]))


class _ByteLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.register_buffer("weight", torch.randint(9, linear.weight.T.shape, dtype=torch.int8))
        self.scale, self.bias = nn.Parameter(torch.empty_like(linear.bias)), linear.bias

    def forward(self, x: Tensor) -> Any:
        return _ByteProduct.apply(x, self.weight, self.scale) + self.bias  # type: ignore[no-untyped-call]


class _Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.judge = JudgeNetwork()
        for name, part in list(self.named_modules()):
            if isinstance(part, nn.Linear) and in_bytes(name, part.weight.shape):
                self.set_submodule(name, _ByteLinear(part))

    def forward(self, frames: Tensor, heard: Tensor) -> Tensor:
        return self.judge.forward(frames, heard)[0].exp()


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
        dynamic_axes={
            x: {1: f"{x}_time"} for x in shapes if x in ("x", "heard") and len(shapes) > 1
        },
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
    streaming = {"x": (1, 2, EAR_WIDTH), **REFLEX_STATE}
    graphs: dict[str, tuple[nn.Module, dict[str, tuple[int, ...]]]] = {
        "ear": (_Ear(), {"x": (1, 2 * FRAMES_PER_STEP, BANDS), **EAR_STATE}),
        "reflex": (_Reflex("reflex", ReflexNetwork()), streaming),
        "judge": (_Judge(), {"x": (1, 5 * FRAMES_PER_STEP, BANDS), "heard": (1, 5, EAR_WIDTH)}),
        "critic": (_Critic(), {"x": (1, OFFSET)}),
        "actor": (_Reflex("actor", ReflexNetwork(len(BASIC))), streaming),
    }
    weights: dict[str, Tensor] = {}
    for name, (network, shapes) in graphs.items():
        _export(network, shapes, folder / f"{name}.onnx")
        weights |= network.state_dict()
    rows = (f' "{name}": {json.dumps(list(x.shape))}' for name, x in weights.items())
    (folder / "shapes.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    export(BUNDLED)
