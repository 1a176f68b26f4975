"""An agent that learns names from sound and pictures, and to answer questions from reward."""

from voice_rl.caches import keep_torch_cache

keep_torch_cache()
