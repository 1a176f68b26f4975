"""How the critic learns, from nothing but pose and the reward for arriving.

The robot tries motions δ, in silence. Reward is discounted by e for each unit travelled, and
V is the logarithm of what is to come:

    V(s) = log r(s)                        where arriving pays r(s)
    V(s) = max_δ V(s − δ) − |δ|            elsewhere

So V comes to fall with the way that is left to go.
"""

from __future__ import annotations

import torch
from torch.nn import functional as F

from voice_rl.navigation.networks import CriticNetwork
from voice_rl.navigation.sizes import OFFSET
from voice_rl.navigation.training.interface import World
from voice_rl.navigation.training.optimizers import schedule

UPDATES = 1000
ROBOTS = 128
TRIES = 12
SPREADS = (6.0, 3.0, 1.5, 0.8, 0.4, 0.2, 0.1, 0.05, 0.02)
LEARNING_RATE = 1e-2


def learn_critic(world: World) -> CriticNetwork:
    critic = CriticNetwork()
    optimizer = torch.optim.Adam(critic.parameters(), fused=True)
    for update in range(UPDATES):
        s = torch.tensor(world.wander(ROBOTS)).float()
        # No try depends on s, or V could find the goal by that and not by reward.
        best = torch.zeros(ROBOTS, 1, OFFSET)
        for spread in SPREADS:  # Each round of tries is near the best of the round before.
            delta = torch.cat([best, best + spread * torch.randn(ROBOTS, TRIES, OFFSET)], 1)
            with torch.no_grad():
                values, index = critic(s[:, None] - delta).max(1)
            best = delta[torch.arange(ROBOTS), index, None]
        to_come = values.clamp(max=0) - best[:, 0].norm(dim=1)
        r = torch.tensor(world.arrival(s.numpy())).float()
        target = torch.where(r > 0, r.log(), to_come)

        schedule([optimizer], LEARNING_RATE, update / UPDATES)
        optimizer.zero_grad()
        scale = 1 - target  # Or the far goals' errors drown the slope near one, where words land.
        F.smooth_l1_loss(critic(s) / scale, target / scale, beta=0.05).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return critic.requires_grad_(False)
