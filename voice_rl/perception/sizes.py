"""The dimensions of the ear. They are part of the brain's format."""

from voice_rl.audio.spectrum import BANDS, FRAMES_PER_STEP

EAR_WIDTH = 256
EAR_BLOCKS = 7
EAR_REACH = 5  # steps that each block looks back
FEATURES = 128
FEATURE_DELAY = 3  # A step's features describe the sound this many steps earlier.
SPEECH_DELAY = 1  # The same for the ear's judgement that someone is speaking.

EAR_STATE: dict[str, tuple[int, ...]] = {
    "past_frames": (1, FRAMES_PER_STEP, BANDS),
    "past": (EAR_BLOCKS, 1, EAR_REACH, EAR_WIDTH),
}
