"""The learning rule. Sound, its own tries, reward and the critic's offset are all that it gets.

The actor has two parts. At every step the *reflex* waits, or has the *judge* look back over the
last seconds. A look is a turn, in which the judge answers with a plan. For each step of it, several
tries τ are played out in copies of the arena. The world pays r for conduct, which is the same for a
move in any direction. Where a try leads is weighed by the critic V (`critic.py`):

    Q(τ) = r(τ) + V(s′(τ))        A(τ) = Q(τ) − max Q

Both parts climb

    J = log( ε + Σ_τ π(τ) exp(A(τ) / η) )

This is the policy gradient of exp(A / η), divided by its mean. The plain gradient vanishes on just
those sounds that the actor gets most wrong; this one does not, until it is so sure that only ε is
left. So a mislabelled recording teaches little.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from voice_rl.navigation.brain import Brain
from voice_rl.navigation.networks import JudgeNetwork, ReflexNetwork, weights_of, with_weights
from voice_rl.navigation.sizes import REFLEX_WIDTH
from voice_rl.navigation.training.checkpoints import Checkpoint
from voice_rl.navigation.training.critic import learn_critic
from voice_rl.navigation.training.interface import World
from voice_rl.navigation.training.looking import LOOKS, Batch, batches, draw_looks
from voice_rl.navigation.training.optimizers import optimizers_for, schedule
from voice_rl.perception.arithmetic import fast_arithmetic
from voice_rl.perception.ear_network import EarNetwork
from voice_rl.progress import track

ETA = 0.02
EPSILON = 1e-3
TRIES = 32  # of the 68 choices for a step
EXPLORATION = 3.0  # the temperature at which tries are drawn
LEARNING_RATE = 1.5e-3
ENCODER_RATE = 1.5e-4

Critic = Callable[[Tensor], Tensor]


def objective(log_pi: Tensor, q: Tensor) -> Tensor:
    """J, for the tries along the last axis. It is zero where no try was better than another."""
    advantage = q - q.amax(-1, keepdim=True)
    j = F.pad(log_pi + advantage / ETA, (1, 0), value=float(np.log(EPSILON))).logsumexp(-1)
    return j * (advantage.amin(-1) < 0)


def learn(
    hearing: Brain, world: World, turns: int, seed: int, checkpoint_path: Path | None = None
) -> Brain:
    """Plays `turns` turns with a new actor and critic.

    They hear with the ear and the encoder of `hearing`. If that has no encoder, the judge starts
    from Whisper's, and tunes it as it learns.
    """
    torch.set_num_threads(1)  # Whole batches are shared among threads instead.
    torch.manual_seed(seed)
    ear_weights = hearing.only("ear").weights
    ear = with_weights(EarNetwork(), ear_weights, "ear")
    critic, reflex, judge = learn_critic(world), ReflexNetwork(), JudgeNetwork()
    actor = nn.ModuleDict({"reflex": reflex, "judge": judge})
    judge.encoder.requires_grad_(False)
    fresh, tuned = optimizers_for(actor), []
    if hearing.has("judge"):
        with_weights(judge.encoder, hearing.weights, "judge.encoder")
    else:
        judge.encoder.start_from_whisper()
        upper = nn.ModuleList([judge.encoder.from_ear, judge.encoder.upper, judge.encoder.norm])
        tuned = [torch.optim.AdamW(upper.requires_grad_().parameters(), fused=True)]
    learning = [x for x in judge.parameters() if x.requires_grad]

    job = f"actor {turns} {seed} {world.fingerprint} {ear.entry.weight.sum():.3f} {len(tuned)}"
    checkpoint = Checkpoint(checkpoint_path, job, actor, [*fresh, *tuned])
    counters = checkpoint.resume()
    world.resume(counters.get("episodes", 0), counters.get("utterances", 0))

    def hear(frames: Tensor) -> Tensor:
        with fast_arithmetic(), torch.no_grad():
            return ear.whole(frames).float()

    def judged(batch: Batch) -> Tensor:
        with fast_arithmetic():
            return judge.forward(batch.frames, batch.heard)

    def gradient(log_pi: Tensor, upstream: Tensor) -> Sequence[Tensor]:
        return torch.autograd.grad(log_pi, learning, upstream)

    updates, state = max(turns // LOOKS, 1), None
    with ThreadPoolExecutor(2) as threads:
        for update in track(range(counters.get("updates", 0), updates), "Learning in the arena"):
            frames, conduct = map(torch.from_numpy, world.listen())
            # The state is never reset, so the reflex meets a stream without end, as on a robot.
            state = torch.zeros(2, len(frames), REFLEX_WIDTH) if state is None else state
            heard = torch.cat(list(threads.map(hear, frames.split(2))))
            speech = ear.speech(heard)[..., 0].detach()
            with fast_arithmetic():
                log_look, state = reflex(heard, state)
            state = state.detach().float()
            looks = draw_looks(log_look.detach().exp(), conduct, speech)

            parts = batches(looks, frames, heard)
            outputs = list(threads.map(judged, parts))
            log_pi = torch.cat(outputs).detach().requires_grad_()
            j = _play(world, np.concatenate([part.looks for part in parts]), log_pi, critic)

            actor.zero_grad()
            (upstream,) = torch.autograd.grad(-j, log_pi)
            shares = threads.map(gradient, outputs, upstream.split([len(x) for x in outputs]))
            (-10 * objective(log_look, conduct).mean()).backward()  # type: ignore[no-untyped-call]
            for weight, *gradients in zip(learning, *shares, strict=True):
                weight.grad = sum(gradients[1:], gradients[0])
            for network in (reflex, judge):
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            schedule(fresh, LEARNING_RATE, update / updates)
            schedule(tuned, ENCODER_RATE, update / updates)
            list(threads.map(lambda optimizer: optimizer.step(), [*fresh, *tuned]))
            checkpoint.save_if_due(
                updates=update + 1, episodes=world.episodes, utterances=world.utterances
            )
    networks = {"reflex": reflex, "judge": judge, "critic": critic}
    learned = {k: x for name, part in networks.items() for k, x in weights_of(part, name).items()}
    return Brain({**ear_weights, **learned})


def _play(world: World, looks: np.ndarray, log_pi: Tensor, critic: Critic) -> Tensor:
    """Tries answers to each look, and returns the judge's J. Giving no answer is always tried."""
    tries = F.pad(1 + _draw(log_pi.detach()[..., 1:] / EXPLORATION, TRIES - 1), (1, 0))
    conduct, offset = (torch.tensor(x).float() for x in world.try_out(looks, tries.numpy()))
    log_tried = log_pi.gather(2, tries)
    world.follow(_draw(log_tried.detach(), 1)[..., 0].numpy())
    return objective(log_tried, conduct + critic(offset)).sum(1).mean()


def _draw(log_weights: Tensor, count: int) -> Tensor:
    """Draws without replacement, by the Gumbel trick."""
    return (log_weights - torch.empty_like(log_weights).exponential_().log()).topk(count).indices
