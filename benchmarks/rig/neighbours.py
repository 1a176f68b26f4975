"""The other programs on a robot. They share no code with voice_rl.

nav2 TOPIC: drives on TOPIC at 20 Hz from a goal on goal_pose until that is cancelled. Like Nav2 it
    may send once more after that; unlike it, it then sends no zero.
teleop TOPIC: drives on TOPIC for ever.
twist_mux FILE: passes on the input of highest priority that is neither timed out nor locked.
logger: subscribes to cmd_vel as TwistStamped.
talker RATE: publishes noise on audio, RATE samples a second.
clock RATE: publishes /clock so many times a second, at the pace of real time.
eavesdropper: prints how much audio, spectrum and cmd_vel has reached it.
crowd COUNT: takes as many participants' places as so many ROS processes would.
"""

import array
import json
import random
import sys
import time
from pathlib import Path

import rclpy
import yaml
from action_msgs.msg import GoalInfo
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, TwistStamped
from rclpy.executors import ExternalShutdownException
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Bool, Int16MultiArray


def say(**record):
    print(json.dumps(record), flush=True)


def driving(node, topic):
    publisher, message = node.create_publisher(TwistStamped, topic, 10), TwistStamped()
    message.twist.linear.x = 0.2
    return lambda: publisher.publish(message)


def teleop(node, topic):
    node.create_timer(0.05, driving(node, topic))


def nav2(node, topic):
    drive, goal = driving(node, topic), {"active": False, "cancelling": False}

    def step():
        if goal["active"]:
            drive()
        if goal["cancelling"]:
            goal.update(active=False, cancelling=False)
            say(cancelled=True)

    def cancel(request, response):
        info = request.goal_info
        if goal["active"] and not (any(info.goal_id.uuid) or info.stamp.sec or info.stamp.nanosec):
            goal["cancelling"], response.goals_canceling = True, [GoalInfo()]
        return response

    node.create_subscription(PoseStamped, "goal_pose", lambda _: goal.update(active=True), 1)
    node.create_service(CancelGoal, "navigate_to_pose/_action/cancel_goal", cancel)
    node.create_timer(0.05, step)


def twist_mux(node, path):
    (section,) = yaml.safe_load(Path(path).read_text()).values()
    inputs, locks = (list(section["ros__parameters"][x].values()) for x in ("topics", "locks"))
    out = node.create_publisher(TwistStamped, "cmd_vel", 1)

    def expired(one):
        return 0 < one["timeout"] < time.monotonic() - one.get("time_s", 0)

    def subscribe(kind, one):
        def on_message(message):
            one.update(time_s=time.monotonic(), data=getattr(message, "data", None))
            locked = max([0, *(x["priority"] for x in locks if expired(x) or x.get("data"))])
            live = [x for x in inputs if not expired(x) and x["priority"] >= max(locked, 1)]
            if one is max(live, key=lambda x: x["priority"], default=None):
                out.publish(message)

        node.create_subscription(kind, one["topic"], on_message, 1)

    for one in inputs:
        subscribe(TwistStamped, one)
    for one in locks:
        subscribe(Bool, one)


def logger(node):
    node.create_subscription(TwistStamped, "cmd_vel", lambda _: None, 1)


def talker(node, rate):
    publisher = node.create_publisher(Int16MultiArray, "audio", 10)
    noise = Int16MultiArray(data=array.array("h", random.choices(range(-3000, 3000), k=640)))
    node.create_timer(640 / int(rate), lambda: publisher.publish(noise))


def clock(node, rate):
    publish, now = node.create_publisher(Clock, "/clock", 1).publish, node.get_clock().now
    node.create_timer(1 / int(rate), lambda: publish(Clock(clock=now().to_msg())))


def eavesdropper(node):
    kinds = {"audio": Int16MultiArray, "spectrum": Image, "cmd_vel": TwistStamped}
    counts = dict.fromkeys(kinds, 0)
    for topic, kind in kinds.items():
        node.create_subscription(kind, topic, counter(counts, topic), 10)
    node.create_timer(0.2, lambda: say(**counts))


def counter(counts, topic):
    return lambda _: counts.update({topic: counts[topic] + 1})


def crowd(node, count):
    node.others = []
    for number in range(int(count) - 1):
        rclpy.init(args=[], context=(context := rclpy.Context()))
        quiet = {"enable_rosout": False, "start_parameter_services": False}
        node.others.append(rclpy.create_node(f"other_{number}", context=context, **quiet))


if __name__ == "__main__":
    rclpy.init()
    kind, *arguments = sys.argv[1:]
    try:
        node = rclpy.create_node(kind)
        globals()[kind](node, *arguments)
        say()
        rclpy.spin(node)
    except (KeyboardInterrupt, ExternalShutdownException):
        sys.exit()
