"""The nodes as programs: `ros2 run voice_rl NODE`, or `python -m voice_rl.nodes NODE[,NODE]`."""

import os
import sys
from pathlib import Path


def main(names: str = "") -> int:
    parent = os.getppid()
    try:
        from voice_rl.nodes.program import run_program
    except KeyboardInterrupt:  # The graph was ended while this node was still starting.
        return 0
    return run_program((names or Path(sys.argv[0]).name).split(","), parent)


if __name__ == "__main__":
    sys.exit(main(sys.argv.pop(1)))
