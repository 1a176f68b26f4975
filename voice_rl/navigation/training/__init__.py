"""The slow learning of the ear and the actor-critic. It needs torch; listening does not."""
