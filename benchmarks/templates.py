"""The peer for teaching: MFCC templates with time warping."""

import librosa
import numpy as np

from voice_rl.audio.loudness import word_span
from voice_rl.audio.spectrum import RATE_HZ


class Templates:
    """The nearest labelled example by time warping. It is told where each word is, and that
    it is one of the five, so it has every advantage."""

    def __init__(self, examples):
        self._examples = [(m, self._mfcc(clip, *word_span(clip))) for m, clip in examples]

    @staticmethod
    def _mfcc(sound, start, end):
        word = sound[max(start - 800, 0) : end + 800]
        x = librosa.feature.mfcc(
            y=word, sr=RATE_HZ, n_mfcc=13, n_fft=400, hop_length=160, n_mels=40
        )
        return x[1:] - x[1:].mean(1, keepdims=True)

    def meaning(self, stream, clip):
        query = self._mfcc(stream, *np.add(word_span(clip), RATE_HZ))

        def distance(example):
            total = librosa.sequence.dtw(query, example[1], metric="cosine", backtrack=False)
            return total[-1, -1] / sum(total.shape)

        return min(self._examples, key=distance)[0]
