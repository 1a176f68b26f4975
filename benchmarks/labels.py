"""Trains our own networks from labels instead of reward, to show what reward costs.

Run it with the arguments of `voice-rl train`, as `make -n brain` prints them, and pass the result
to `benchmarks.listening --brains default RESULT`. Only the judge's objective differs.
"""

import sys

import torch

from voice_rl.cli.main import main
from voice_rl.navigation.training import actor_critic

_from_reward = actor_critic._play


def _from_labels(world, looks, log_pi, critic):
    _from_reward(world, looks, log_pi, critic)  # The world goes on mining its mistakes.
    labels, counts = torch.from_numpy(world._asked), torch.from_numpy(world._counts)
    return (log_pi.gather(2, labels) * counts).sum((1, 2)).mean()


if __name__ == "__main__":
    actor_critic._play = _from_labels
    sys.exit(main(["train", *sys.argv[1:]]))
