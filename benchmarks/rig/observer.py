"""A node in the calling process, for watching topics and calling services."""

import threading
import time

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from benchmarks.rig.processes import wait_for
from voice_rl.audio.loudness import word_span
from voice_rl.audio.spectrum import RATE_HZ
from voice_rl.nodes.messages import to_samples


def word_end_s(clip, audio, span=word_span):
    """When the word ended. It is found in what was watched of the `audio` topic, and each message
    is dated by its arrival, so the sound card's own buffering is left out."""
    heard = np.concatenate([to_samples(message) for _, message in audio])
    size = len(heard) + len(clip)
    match = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(clip, size).conj())
    end = np.argmax(match) + span(clip)[1]
    ends = np.cumsum([len(message.data) for _, message in audio])
    index = min(np.searchsorted(ends, end), len(ends) - 1)
    return audio[index][0] - (ends[index] - end) / RATE_HZ


class Observer:
    def __init__(self):
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("rqt_observer", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._diagnostics = self.watch(DiagnosticArray, "/diagnostics")
        self._clients, self._ending = {}, False
        self._thread = threading.Thread(target=self._spin)
        self._thread.start()

    def _spin(self):
        while not self._ending:
            self._executor.spin_once(0.05)

    def watch(self, kind, topic):
        """A list that grows by (monotonic time, message)."""
        seen = []
        self.node.create_subscription(
            kind, topic, lambda x: seen.append((time.monotonic(), x)), 100
        )
        return seen

    def client(self, kind, service):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        wait_for(self._clients[service].service_is_ready)
        return self._clients[service]

    def forget_clients(self):
        """A client may still take a killed node for its server."""
        self._clients.clear()

    def call(self, kind, service, **fields):
        future = self.client(kind, service).call_async(kind.Request(**fields))
        wait_for(future.done)
        return future.result()

    def status(self, name):
        """The latest diagnostic of that name, as its values and its `message`."""
        for _, array in reversed(self._diagnostics[-20:]):
            for status in array.status:
                if status.name.endswith(name):
                    return {"message": status.message, **{x.key: x.value for x in status.values}}
        return {"message": ""}

    def wait_until_listening(self):
        """Until the policy hears sound and has found the base."""
        self._diagnostics.clear()
        wait_for(lambda: all(self.status(x)["message"] == "OK" for x in ("latency", "drive")))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ending = True
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()
