"""The nodes as programs: `ros2 run voice_rl NODE`, or `python -m voice_rl.nodes NODE`."""

import sys
from pathlib import Path

from voice_rl.nodes.runner import run_alone


def main() -> int:
    return run_alone(Path(sys.argv[0]).name)


if __name__ == "__main__":
    sys.exit(run_alone(sys.argv.pop(1)))
