"""The slow learning of the ear and the actor-critic. It needs torch; listening does not."""

from voice_rl.caches import keep_torch_cache

keep_torch_cache()
