"""`python -m voice_rl` is `voice-rl`."""

import sys

from voice_rl.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
