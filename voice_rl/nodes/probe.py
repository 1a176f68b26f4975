"""A program that sends itself one message, to show that ROS works. It prints the middleware."""

import sys

import rclpy
from rclpy.task import Future
from std_msgs.msg import Empty

import voice_rl.nodes.policy  # noqa: F401  (It needs every message package that the nodes do.)

if __name__ == "__main__":
    rclpy.init()
    node, heard = rclpy.create_node("_voice_rl_doctor"), Future()
    publisher = node.create_publisher(Empty, "~/probe", 1)
    node.create_subscription(Empty, "~/probe", heard.set_result, 1)
    node.create_timer(0.1, lambda: publisher.publish(Empty()))
    rclpy.spin_until_future_complete(node, heard, timeout_sec=3)
    if not heard.done():
        sys.exit("a message to itself never arrived")
    print(rclpy.get_rmw_implementation_identifier())
