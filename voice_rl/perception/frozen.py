"""Runs frozen networks in ONNX Runtime, which starts faster and smaller than torch.

The graphs are the package's own. A brain supplies only numbers, so it can run no code.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache

import numpy as np
import onnxruntime

from voice_rl.audio.spectrum import Floats
from voice_rl.storage import BUNDLED


@cache
def weight_shapes() -> dict[str, list[int]]:
    return dict(json.loads((BUNDLED / "shapes.json").read_text()))


class FrozenNetwork:
    """One of a brain's networks, by name. It keeps its `state` from one input to the next."""

    def __init__(
        self, name: str, weights: Mapping[str, np.ndarray], state: Mapping[str, tuple[int, ...]]
    ) -> None:
        names = [key for key in weight_shapes() if key.startswith(f"{name}.")]
        arrays = [
            x if x.dtype == np.int8 else np.float32(x) for x in map(weights.__getitem__, names)
        ]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(x) for x in arrays]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False  # It would keep what the longest input took.
        options.add_external_initializers(names, values)
        graph = BUNDLED / f"{name}.onnx"
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._shapes = state
        self.reset()

    def reset(self) -> None:
        self._state = {name: np.zeros(shape, np.float32) for name, shape in self._shapes.items()}

    def __call__(self, x: Floats, **others: Floats) -> list[Floats]:
        outputs = self._session.run(None, {"x": x[None], **others, **self._state})
        results = len(outputs) - len(self._state)
        self._state = dict(zip(self._state, outputs[results:], strict=True))
        return list(outputs[:results])
