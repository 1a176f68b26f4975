"""Programs that take velocities as turtlesim and TurtleBot3 do. They share no code with voice_rl.

turtlesim: Twist on turtle1/cmd_vel, reliable, depth 7; a pose every 16 ms; stops after a second.
turtlebot3: TwistStamped (Twist on Humble), reliable, depth 10; whole cm/s; odom every 50 ms; never
stops by itself. Both ignore linear.y. Each message, and a timeout, prints a line of JSON.
"""

import json
import math
import sys
import time

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from turtlesim.msg import Pose


class StandIn(Node):
    def __init__(self, kind):
        super().__init__(kind)
        self.turtle = kind == "turtlesim"
        self.pose = [5.544, 5.544, 0.0] if self.turtle else [0.0, 0.0, 0.0]
        self.velocity, self.told_s, self.moved_s = [0.0, 0.0], 0.0, time.monotonic()
        if self.turtle:
            self.create_subscription(Twist, "turtle1/cmd_vel", self.on_twist, 7)
            self.publisher = self.create_publisher(Pose, "turtle1/pose", 7)
        else:
            message = Twist if kind == "turtlebot3_humble" else TwistStamped
            self.create_subscription(message, "cmd_vel", self.on_twist, 10)
            self.publisher = self.create_publisher(Odometry, "odom", 10)
        self.create_timer(0.016 if self.turtle else 0.05, self.update)
        self.report()

    def on_twist(self, message):
        twist = getattr(message, "twist", message)
        self.move()
        self.velocity, self.told_s = [twist.linear.x, twist.angular.z], time.monotonic()
        if not self.turtle:
            self.velocity = [int(speed * 100) / 100 for speed in self.velocity]
        self.report()

    def report(self):
        record = {"time_s": time.monotonic(), "velocity": self.velocity, "pose": self.pose}
        print(json.dumps(record), flush=True)

    def move(self):
        seconds, self.moved_s = time.monotonic() - self.moved_s, time.monotonic()
        (x, y, yaw), (speed, turn) = self.pose, self.velocity
        yaw = math.remainder(yaw + turn * seconds, math.tau)
        x, y = x + math.cos(yaw) * speed * seconds, y + math.sin(yaw) * speed * seconds
        if self.turtle:
            x, y = (min(max(value, 0.0), 11.089) for value in (x, y))
        self.pose = [x, y, yaw]

    def update(self):
        if self.turtle and any(self.velocity) and time.monotonic() - self.told_s > 1:
            self.velocity = [0.0, 0.0]
            self.report()
        self.move()
        x, y, yaw = self.pose
        if self.turtle:
            self.publisher.publish(Pose(x=x, y=y, theta=yaw))
            return
        odometry = Odometry(child_frame_id="base_footprint")
        odometry.header.frame_id, pose = "odom", odometry.pose.pose
        pose.position.x, pose.position.y = x, y
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        self.publisher.publish(odometry)


if __name__ == "__main__":
    rclpy.init()
    try:
        rclpy.spin(StandIn(sys.argv[1]))
    except (KeyboardInterrupt, ExternalShutdownException):
        sys.exit()
