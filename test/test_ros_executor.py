"""What the executor looks at only now and then is neither lost nor read in full."""

import time
from contextlib import contextmanager

import pytest
import rclpy
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Float32

from benchmarks.rig.processes import Neighbour
from voice_rl.nodes.executor import Executor

pytestmark = pytest.mark.slow


@contextmanager
def spinning(observer, **options):
    node = rclpy.create_node("quiet", context=observer.node.context, **options)
    executor = Executor(node)
    try:
        yield node, executor
    finally:
        executor.shutdown()
        node.destroy_node()


def test_a_clock_as_fast_as_gazebos_is_followed_but_wakes_a_node_seldom(observer):
    simulated = [Parameter("use_sim_time", value=True)]
    with Neighbour("clock", 1000), spinning(observer, parameter_overrides=simulated) as spun:
        (node, executor), seen, deadline_s = spun, [0], time.monotonic() + 30
        while len(seen) <= 50 and time.monotonic() < deadline_s:
            executor.spin_once()
            if (now_s := node.get_clock().now().nanoseconds / 1e9) != seen[-1]:
                seen.append(now_s)
    assert len(seen) > 50
    assert seen[-1] - seen[1] > 1  # Reading every message would take a twentieth of that.


def test_a_qos_that_does_not_match_is_still_noticed(observer):
    with spinning(observer) as (node, executor):
        noticed, deadline_s = [], time.monotonic() + 30
        events = SubscriptionEventCallbacks(incompatible_qos=noticed.append)
        node.create_subscription(Float32, "reward", print, 1, event_callbacks=events)
        executor.spin_once(0.1)
        observer.node.create_publisher(Float32, "reward", qos_profile_sensor_data)
        while not noticed and time.monotonic() < deadline_s:
            executor.spin_once(0.1)
    assert [event.total_count for event in noticed] == [1]
