"""Runs a brain's frozen networks in ONNX Runtime, which starts faster and smaller than torch.

The graphs are the package's own. A brain supplies only numbers, so it can run no code.
"""

from __future__ import annotations

import numpy as np
import onnxruntime

from voice_rl.audio.spectrum import Floats
from voice_rl.navigation.brain import Brain, weight_shapes
from voice_rl.navigation.sizes import STATE_SHAPES
from voice_rl.storage import BUNDLED


def _session(graph: str, brain: Brain, *parts: str) -> onnxruntime.InferenceSession:
    weights = {
        name: np.asarray(brain.weights.get(name, np.zeros(shape)), np.float32)
        for name, shape in weight_shapes().items()
        if name.startswith(parts)
    }
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(x) for x in weights.values()]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(BUNDLED / graph, options, ["CPUExecutionProvider"])


class Hearing:
    """The ear and the actor, fed whole steps of spectrum."""

    def __init__(self, brain: Brain) -> None:
        self._session = _session("listen.onnx", brain, "ear.", "actor.")
        self.reset()

    def reset(self) -> None:
        self._state = {name: np.zeros(shape, np.float32) for name, shape in STATE_SHAPES.items()}

    def feed(self, frames: Floats) -> tuple[Floats, Floats, Floats]:
        """For each step: the actor's probabilities, the features, and the log-odds of speech."""
        outputs = self._session.run(None, {"frames": frames[None], **self._state})
        self._state = dict(zip(STATE_SHAPES, outputs[3:], strict=True))
        return outputs[0], outputs[1], outputs[2]


class Value:
    """The critic."""

    def __init__(self, brain: Brain) -> None:
        self._session = _session("value.onnx", brain, "critic.")

    def __call__(self, right: float, ahead: float) -> float:
        """The value of having the goal at this offset."""
        offset = np.array([[right, ahead]], np.float32)
        return float(self._session.run(None, {"offset": offset})[0][0])
