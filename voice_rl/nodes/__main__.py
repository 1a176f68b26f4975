"""The nodes as programs: `ros2 run voice_rl NODE`, or `python -m voice_rl.nodes NODE`."""

import sys
from pathlib import Path


def main(name: str = "") -> int:
    try:
        from voice_rl.nodes.runner import run_alone
    except KeyboardInterrupt:  # The graph was ended while this node was still starting.
        return 0
    return run_alone(name or Path(sys.argv[0]).name)


if __name__ == "__main__":
    sys.exit(main(sys.argv.pop(1)))
