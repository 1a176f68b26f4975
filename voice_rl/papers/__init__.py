"""The two published methods, beside ours, with their figures and tables."""

from voice_rl.caches import keep_cache, keep_torch_cache

keep_torch_cache()
keep_cache("NUMBA_CACHE_DIR", "numba")
keep_cache("MPLCONFIGDIR", "matplotlib")
