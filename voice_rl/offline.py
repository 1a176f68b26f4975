"""Keeps the libraries that voice_rl uses from reporting to their makers."""

import os
import sys
import warnings


def switch_off_telemetry() -> None:
    """Each library reads its variable as it is imported, and child processes inherit it."""
    if (runtime := sys.modules.get("onnxruntime")) and not os.environ.get("ORT_DISABLE_TELEMETRY"):
        runtime.disable_telemetry_events()  # all that can still be done: no events about our use
        warnings.warn(
            "onnxruntime was imported before voice_rl, so it may already report to Microsoft. "
            "Import voice_rl first, or set ORT_DISABLE_TELEMETRY=1.",
            stacklevel=3,
        )
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
