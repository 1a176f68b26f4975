"""Every node's parameters. Nothing here imports ROS, so graphs can be checked before they start."""

from __future__ import annotations

from dataclasses import dataclass

from voice_rl.motion.limits import Limits
from voice_rl.settings import setting

_POSE = "Whether the robot is simulated here, is turtlesim's, or is one that publishes odom"
_POSES = ("simulated", "odom", "turtlesim")


@dataclass(frozen=True)
class PrivacyParameters:
    private: bool = setting(True, "Keep the microphone's audio and spectrum on this machine")


@dataclass(frozen=True)
class CaptureParameters(PrivacyParameters):
    device: str = setting("", "The microphone's name, or part of it; empty for the default")
    channel: int = setting(0, "The microphone's channel, counted from 1; 0 mixes them", (0, 64))
    file: str = setting("", "A sound file to play at its real pace, instead of a microphone")


@dataclass(frozen=True)
class TwistParameters:
    twist: str = setting(
        "auto",
        "The type of cmd_vel; auto matches what the base subscribes to",
        choices=("auto", "plain", "stamped"),
    )


@dataclass(frozen=True)
class BaseParameters(TwistParameters):
    frame_id: str = setting("base_link", "The frame of a TwistStamped")


@dataclass(frozen=True)
class ScaleParameters:
    scale: float = setting(1.0, "Metres for one unit of the 6 by 6 arena", (0.05, 10.0))


@dataclass(frozen=True)
class BrainParameters:
    brain: str = setting("default", "A brain's path, default, or for steering blank")
    learn: bool = setting(False, "Guess at unknown words, learn from reward, and save the brain")
    out: str = setting("", "Where learning is saved; empty for the brain's own file, or a new one")


@dataclass(frozen=True)
class GuideParameters:
    guide: str = setting("", "Who speaks: guide (synthetic), a folder of recordings, or nobody")
    seed: int = setting(
        -1, "For all that is drawn by chance; -1 differs every time", (-1, 2**31 - 1)
    )


@dataclass(frozen=True)
class PolicyParameters(BrainParameters, ScaleParameters, BaseParameters, Limits):
    watchdog: bool = setting(True, "Move only while a watchdog node could stop the base")
    actions: str = setting("", "A YAML file of further actions that can be taught")
    pose: str = setting("odom", _POSE, choices=_POSES)


@dataclass(frozen=True)
class SimParameters(GuideParameters, ScaleParameters, TwistParameters):
    words: str = setting("", "What the guide's folders mean, like avanti=up,indietro=down")
    phrases: bool = setting(False, "The guide also says how far; nav_sim sets it unless learning")
    pose: str = setting("simulated", _POSE, choices=_POSES)


@dataclass(frozen=True)
class DialogueParameters(BrainParameters):
    camera: str = setting(
        "camera/image_raw", "The image topic; JPEG or PNG if it ends in /compressed"
    )
    second_camera: str = setting("", "The right thing's topic; empty if camera shows both")
    stale_s: float = setting(1.0, "No answer comes from an older picture", (0.1, 60.0))
    colour: str = setting("random", "The preferred colour, like gold or #ffd700")


@dataclass(frozen=True)
class SpeakerParameters:
    speaker: str = setting("", "The speaker's name, or part of it; empty for the default")


@dataclass(frozen=True)
class PartnerParameters(GuideParameters):
    photos: str = setting("", "What the simulated partner shows: drawn, or a folder of photos")


PARAMETERS: dict[str, type] = {
    "audio_capture": CaptureParameters,
    "featurizer": PrivacyParameters,
    "policy": PolicyParameters,
    "watchdog": BaseParameters,
    "sim": SimParameters,
    "dialogue": DialogueParameters,
    "speaker": SpeakerParameters,
    "partner": PartnerParameters,
}
