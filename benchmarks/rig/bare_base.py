"""A base that speaks Cyclone DDS without ROS. It prints the forward speed of each TwistStamped."""

import json
import os
import time
from dataclasses import dataclass

os.environ["CYCLONEDDS_URI"] = """
<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
<AllowMulticast>false</AllowMulticast></General>
<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers>
</Discovery>"""

from cyclonedds.domain import DomainParticipant
from cyclonedds.idl import IdlStruct, types
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic


@dataclass
class TwistStamped(IdlStruct, typename="geometry_msgs::msg::dds_::TwistStamped_"):
    sec: types.int32
    nanosec: types.uint32
    frame_id: str
    twist: types.array[types.float64, 6]


if __name__ == "__main__":
    participant = DomainParticipant(int(os.environ["ROS_DOMAIN_ID"]))
    reader = DataReader(participant, Topic(participant, "rt/cmd_vel", TwistStamped))
    while True:
        for message in reader.take(10):
            print(json.dumps({"forward": message.twist[0]}), flush=True)
        time.sleep(0.02)
