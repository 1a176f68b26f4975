"""In programs that the rig starts, SIGUSR1 plants a bug in the policy."""

import signal


def plant(*_):
    from voice_rl.navigation.listener import Listener

    Listener.feed = lambda *_: 1 / 0


signal.signal(signal.SIGUSR1, plant)
