"""Publishes `cmd_vel` in the type that the base takes."""

from __future__ import annotations

from geometry_msgs.msg import Twist, TwistStamped

from voice_rl.motion.velocity import STILL, Velocity
from voice_rl.nodes.base import VoiceNode
from voice_rl.nodes.messages import PUBLISH, from_velocity
from voice_rl.nodes.survey import KINDS, Survey

SURVEY_S = 0.5


class CmdVel:
    """Zeros also go to `cmd_vel_stop`, so that twist_mux can rank them above all, and moves not."""

    def __init__(self, node: VoiceNode) -> None:
        self._node, self._settled = node, False
        self.survey = Survey(node)
        self._open("TwistStamped" if node.settings.twist == "stamped" else "Twist")

    def bases(self) -> frozenset[str]:
        return self.survey.reached(self.kind)

    def unheard(self) -> str:
        """Why no base would get a message now, if none would."""
        subscribed = self._publisher.get_subscription_count()
        topic = self.survey.dead_end(self.kind) if subscribed else self.survey.topic
        return f"Nothing subscribes to {topic}." * bool(topic)

    def publish(self, velocity: Velocity) -> None:
        message = from_velocity(velocity)
        if self.kind == "TwistStamped":
            message = TwistStamped(twist=message)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._node.settings.frame_id
        self._publisher.publish(message)
        if velocity == STILL:
            self._zeros.publish(message)

    def switch_to(self, kind: str) -> None:
        if kind != self.kind and kind in KINDS:
            self._node.destroy_publisher(self._publisher)
            self._node.destroy_publisher(self._zeros)
            self._open(kind)

    def match_the_base(self) -> None:
        """Where both types are taken, the base is who has odometry, or else who was there first."""
        if not (found := self.survey.takers()):
            return
        if len(found) > 1:
            found = {kind: x for kind, x in found.items() if self.survey.wheeled(x)} or found
        if not (self._settled and self.kind in found):
            self.switch_to("TwistStamped" if "TwistStamped" in found else "Twist")
        self._settled = True

    def _open(self, kind: str) -> None:
        self.kind, message = kind, TwistStamped if kind == "TwistStamped" else Twist
        self._publisher = self._node.create_publisher(message, "cmd_vel", PUBLISH)
        self._zeros = self._node.create_publisher(message, "cmd_vel_stop", PUBLISH)
