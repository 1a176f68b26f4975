"""Nav2 and AMCL as their source has them, but for the planning. It shares no code with voice_rl.

A pose on goal_pose becomes a goal a moment later, since the navigator sends it to itself. That
preempts the goal before, which is aborted. So is a goal in an unknown frame, or off the map. The
status is latched, and so is amcl_pose, which comes only every 25 cm. The map's origin is at
(-10, -20) in odom. Each change of a goal's status prints a line of JSON.
"""

import json
import math
import os
import sys
import time

import rclpy
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SHIFTS = {"map": (10.0, 20.0), "odom": (0.0, 0.0)}


class Navigator(Node):
    def __init__(self, accepts_s):
        super().__init__("bt_navigator")
        self.accepts_s, self.asked, self.goals, self.target = accepts_s, [], [], None
        self.pose, self.reported = None, None
        self.create_subscription(PoseStamped, "goal_pose", self.on_goal, 1)
        self.create_subscription(Odometry, "odom", self.on_odometry, 1)
        self.create_service(CancelGoal, "navigate_to_pose/_action/cancel_goal", self.on_cancel)
        topic = "navigate_to_pose/_action/status"
        self.status = self.create_publisher(GoalStatusArray, topic, LATCHED)
        self.amcl = self.create_publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
        self.cmd_vel = self.create_publisher(TwistStamped, "cmd_vel", 1)
        self.create_timer(0.05, self.step)
        print("{}", flush=True)

    def on_goal(self, goal):
        self.asked.append((time.monotonic() + self.accepts_s, goal))

    def on_odometry(self, odometry):
        at, q = odometry.pose.pose.position, odometry.pose.pose.orientation
        self.pose = at.x, at.y, 2 * math.atan2(q.z, q.w)
        if not self.reported or math.dist(self.reported, self.pose) > 0.25:
            self.reported, found = self.pose, PoseWithCovarianceStamped(pose=odometry.pose)
            found.header.frame_id = "map"
            at.x, at.y = at.x + SHIFTS["map"][0], at.y + SHIFTS["map"][1]
            self.amcl.publish(found)

    def on_cancel(self, request, response):
        if self.target:
            response.goals_canceling = [self.goals[-1].goal_info]
            self.set(GoalStatus.STATUS_CANCELING)
        return response

    def set(self, status):
        self.goals[-1].status = status
        self.status.publish(GoalStatusArray(status_list=self.goals))
        print(json.dumps({"status": status, "target": self.target}), flush=True)

    def end(self, status):
        self.set(status)
        self.target = None
        self.cmd_vel.publish(TwistStamped())

    def accept(self, goal):
        if self.target:
            self.end(GoalStatus.STATUS_ABORTED)
        self.goals.append(GoalStatus())
        self.goals[-1].goal_info.goal_id.uuid = list(os.urandom(16))
        x, y = SHIFTS.get(goal.header.frame_id, (1e3, 1e3))
        self.target = goal.pose.position.x - x, goal.pose.position.y - y
        self.set(GoalStatus.STATUS_EXECUTING)

    def step(self):
        if self.asked and self.asked[0][0] < time.monotonic():
            self.accept(self.asked.pop(0)[1])
        if not (self.target and self.pose):
            return
        (x, y, yaw), twist = self.pose, TwistStamped()
        metres = math.dist(self.target, (x, y))
        if self.goals[-1].status == GoalStatus.STATUS_CANCELING:
            self.end(GoalStatus.STATUS_CANCELED)
        elif not 0.05 < metres < 100:
            self.end(GoalStatus.STATUS_SUCCEEDED if metres < 100 else GoalStatus.STATUS_ABORTED)
        else:
            aside = math.atan2(self.target[1] - y, self.target[0] - x) - yaw
            twist.twist.angular.z = 4 * math.remainder(aside, math.tau)
            twist.twist.linear.x = min(0.5, 3 * metres) * (abs(twist.twist.angular.z) < 1)
            self.cmd_vel.publish(twist)


if __name__ == "__main__":
    rclpy.init()
    try:
        rclpy.spin(Navigator(float(sys.argv[1])))
    except (KeyboardInterrupt, ExternalShutdownException):
        sys.exit()
