# Actions that are not moves. Copy what you need into your own actions file.
open_gripper: {publish: gripper/opening, type: std_msgs/Float32, data: 1.0}
dock: {call: charger/dock, type: std_srvs/Trigger}
door: {pose: {x: 1.5, y: -0.5, yaw: 1.57, frame: map}}  # metres and radians
# One after another: names from this file, remembered places, the four directions, or any of the above.
deliver: [door, open_gripper, down, dock]
