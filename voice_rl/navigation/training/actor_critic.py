"""The learning rule. Sound, its own tries, reward and the critic's offset are all that it gets.

The actor decides at every step whether to issue a command. A *try* τ is one way through a turn:
one action at one step, or silence. Each turn, several tries are played out in copies of the arena,
and the critic V turns their rewards into advantages:

    A(τ) = r(τ) + γ V(s′(τ)) − V(s)

The actor π climbs

    J = log( exp(A₀ / η) + Σ_τ π(τ) exp(A(τ) / η) )

This is the policy gradient of exp(A / η), divided by its mean. The plain gradient vanishes on
just those sounds that the actor gets most wrong; this one does not. A₀ stands for everything that
was not tried, so a turn with no good try, or a mislabelled recording, teaches nothing. J has no
importance weights, so old turns can be replayed as they are.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.motion.actions import BASIC
from voice_rl.navigation.brain import Brain
from voice_rl.navigation.networks import ActorNetwork, CriticNetwork, weights_of, with_weights
from voice_rl.navigation.sizes import ACTOR_WIDTH
from voice_rl.navigation.training.checkpoints import Checkpoint
from voice_rl.navigation.training.interface import World
from voice_rl.navigation.training.optimizers import optimizers_for, schedule
from voice_rl.navigation.trigger import REST_STEPS
from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.progress import track

GAMMA = 0.9
ETA = 0.1
UNTRIED = -0.8  # A₀
TRIES = 32
EXPLORATION = 2.5  # the temperature at which tries are drawn
LEARNING_RATE = 3e-3
REPLAYED = 2  # old batches learned from for each new one
MEMORY = 500  # batches


def log_probability_of_tries(log_pi: Tensor, in_turn: Tensor) -> Tensor:
    """log π(τ) of every try: silence first, then each step with each action."""
    waited = (log_pi[..., 0] * in_turn).cumsum(1)
    before = F.pad(waited, (1, 0))[:, :-1]
    rested = (torch.arange(log_pi.shape[1]) + REST_STEPS).clamp(max=log_pi.shape[1] - 1)
    after = waited[:, -1:] - waited[:, rested]
    commands = ((before + after)[..., None] + log_pi[..., 1:]).masked_fill(
        ~in_turn[..., None], -1e4
    )
    return torch.cat([waited[:, -1:], commands.flatten(1)], 1)


def _draw(log_weights: Tensor, count: int) -> Tensor:
    """Draws without replacement, by the Gumbel trick."""
    return (log_weights - torch.empty_like(log_weights).exponential_().log()).topk(count).indices


def learn(
    hearing: Brain, world: World, turns: int, seed: int, checkpoint_path: Path | None = None
) -> Brain:
    """Plays `turns` turns over all the world's arenas. Only the ear of `hearing` is used."""
    ear_weights = hearing.only("ear").weights
    ear = with_weights(EarNetwork(), ear_weights, "ear")
    torch.manual_seed(seed)
    actor, critic = ActorNetwork(), CriticNetwork()
    both = nn.ModuleDict({"actor": actor, "critic": critic})
    optimizers = optimizers_for(both)
    job = f"actor {turns} {seed} {world.fingerprint} {ear.entry.weight.sum():.3f}"
    checkpoint = Checkpoint(checkpoint_path, job, both, optimizers)
    counters = checkpoint.resume()
    first = counters.get("updates", 0)
    world.resume(counters.get("episodes", 0), counters.get("utterances", 0))

    arenas = len(world.offset)
    updates = max(turns // arenas, 1)
    replay: list[tuple[Tensor, ...]] = []
    # The state is never reset, so the actor meets a stream without end, as it will on a robot.
    state = torch.zeros(2, arenas * (1 + REPLAYED), ACTOR_WIDTH)
    for update in track(range(first, updates), "Learning in the arena"):
        frames, turn_steps = world.listen()
        in_turn = torch.from_numpy(turn_steps)
        with torch.no_grad(), fast_arithmetic():
            heard = ear.whole(torch.from_numpy(frames)).bfloat16()
        old = [replay[i] for i in torch.randint(len(replay), (REPLAYED,))] if replay else []
        size = arenas * (1 + len(old))
        with fast_arithmetic():
            sounds = torch.cat([heard, *(batch[0] for batch in old)]).float()
            log_pi, next_state = actor(sounds, state[:, :size])
        state = torch.cat([next_state.detach().float(), state[:, size:]], 1)
        log_all = log_probability_of_tries(log_pi, torch.cat([in_turn, *(b[1] for b in old)]))

        log_new = log_all[:arenas].detach()
        tries = F.pad(1 + _draw(log_new[:, 1:] / EXPLORATION, TRIES - 1), (1, 0))
        step, action = np.divmod(tries.numpy() - 1, len(BASIC))
        value = critic(torch.tensor(world.offset).float())
        reward, next_offset = map(torch.tensor, world.try_out(step, action))
        with torch.no_grad():
            target = reward.float() + GAMMA * critic(next_offset.float())
            advantage = target - value[:, None]
        log_tried = log_new.gather(1, tries)
        world.follow(_draw(log_tried, 1)[:, 0].numpy())

        tried = log_all.gather(1, torch.cat([tries, *(batch[2] for batch in old)]))
        gains = tried + torch.cat([advantage, *(batch[3] for batch in old)]) / ETA
        j = F.pad(gains, (1, 0), value=UNTRIED / ETA).logsumexp(1).mean()
        td_error = (log_tried.softmax(1) * target).sum(1) - value

        schedule(optimizers, LEARNING_RATE, update / updates)
        both.zero_grad()
        (td_error.square().mean() - j).backward()
        for network in (actor, critic):
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.step()

        replay = [*replay[1 - MEMORY :], (heard, in_turn, tries, advantage)]
        checkpoint.save_if_due(
            updates=update + 1, episodes=world.episodes, utterances=world.utterances
        )
    return Brain({**ear_weights, **weights_of(actor, "actor"), **weights_of(critic, "critic")})
