"""The ROS nodes. Each only translates between messages and a plain object."""

import os

# One step's arithmetic is tiny, and idle BLAS threads would spin on the robot's other cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
