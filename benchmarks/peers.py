"""The recognizers behind the voice packages that ROS users pick today.

Each has `hear(stream)`, which gives what it detects in a whole stream, `commands(detected)`, and
`live(stream)`, which does the work that it would do on a robot, 40 ms at a time.
"""

import re
import tempfile

import numpy as np

from benchmarks.streams import DATA
from voice_rl.audio.files import read_sound, sound_files
from voice_rl.audio.spectrum import RATE_HZ, STEP, to_int16
from voice_rl.motion.actions import BASIC
from voice_rl.navigation.arbiter import Command
from voice_rl.navigation.world.arena import MEANINGS
from voice_rl.navigation.world.english import NUMBERS, meaning, words_of
from voice_rl.pretrained import WHISPER, WHISPER_TINY
from voice_rl.storage import cache_folder

KEYWORDS = {**dict(zip(MEANINGS, BASIC, strict=True)), "forward": BASIC[0], "backward": BASIC[1]}
# How Whisper may write or mishear what a speaker said. Numbers are mended only after a direction.
_WAY = r"(\b(?:forwards?|back|backwards?|straight|reverse|up|down)\W+)"
_SPELLINGS = {
    r"\b(0?\.5|1/2) ?(m\b|met(er|re)s?)": "half a metre",
    r"(\d) ?m\b": r"\1 metres",
    "°": " degrees",
    **{rf"\b{digits}\b": word for digits, word in enumerate(NUMBERS, 1)},
    r"\b30\b": "thirty",
    r"\b45\b": "forty five",
    r"\b90\b": "ninety",
    r"\b180\b": "one eighty",
    r"\b(to|too)(?= met(er|re)s)": "two",
    r"\bfor(?= met(er|re)s)": "four",
    rf"{_WAY}(to|too)\W*$": r"\1two",
    rf"{_WAY}for\W*$": r"\1four",
    r"\b(woah|woe)\b": "whoa",
    r"\bweight\b": "wait",
    r"\bfor ?word\b|\bforeword\b": "forward",
    r"\bback word": "backward",
}


class PocketSphinx:
    """Keyword mode at a lax threshold. Each detection has a score, so stricter ones come free."""

    name = "PocketSphinx"

    def __init__(self):
        from pocketsphinx import Decoder

        with tempfile.NamedTemporaryFile("w") as keywords:
            keywords.writelines(f"{word} /1e-20/\n" for word in KEYWORDS)
            keywords.flush()
            self._decoder = Decoder(kws=keywords.name, lm=None, loglevel="FATAL")
        self.thresholds = dict.fromkeys(KEYWORDS, 0.86)
        # Left alone, its cepstral mean drifts toward the silence between words, and it hears less.
        self._mean = self._decoder.get_cmn()
        self.hear(np.concatenate([read_sound(x) for x in sound_files(DATA / "talk/train")[::200]]))
        self._mean = self._decoder.get_cmn()

    def hear(self, stream):
        """(word, score) for each detection. One word may be reported several times over."""
        decoder, found = self._decoder, []
        # Its list of detections gets slow as it grows, so it is restarted, as ROS nodes do.
        for part in np.array_split(to_int16(stream), max(len(stream) // (20 * RATE_HZ), 1)):
            decoder.set_cmn(self._mean)
            decoder.start_utt()
            for start in range(0, len(part), STEP):
                decoder.process_raw(part[start : start + STEP].tobytes())
            decoder.end_utt()
            kept = []
            for one in sorted(decoder.seg() or [], key=lambda one: -one.prob):
                span = one.word.strip(), one.start_frame, one.end_frame, one.prob
                if not any(x[0] == span[0] and x[1] <= span[2] and span[1] <= x[2] for x in kept):
                    kept.append(span)
            found += [(word, score) for word, _, _, score in kept]
        return found

    live = hear

    def commands(self, found):
        return [Command(0, KEYWORDS[x]) for x, score in found if score >= self.thresholds[x]]


class Whisper:
    """Whisper in faster-whisper (int8), behind Silero's voice detector.

    A transcript counts when it is a command and nothing else, by the grammar that our own world
    judges with. That keeps its false moves low.
    """

    PROMPT = "Commands for a robot: up, down, left, right, stop, forward 2 meters, back, turn left."

    def __init__(self, size):
        from ctranslate2.converters import TransformersConverter
        from faster_whisper import WhisperModel, vad
        from huggingface_hub import snapshot_download

        self.name, self._vad = f"Whisper {size}", vad
        model, folder = {"tiny": WHISPER_TINY, "base": WHISPER}[size], cache_folder() / self.name
        if not (folder / "model.bin").exists():
            files = ["*.json", "*.txt", "*.safetensors"]
            source = snapshot_download(
                model.repository, revision=model.revision, allow_patterns=files
            )
            TransformersConverter(source, copy_files=["tokenizer.json"]).convert(
                str(folder), force=True
            )
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=1)

    @staticmethod
    def commands(found):
        commands = []
        for text in map(str.lower, found):
            for pattern, spelling in _SPELLINGS.items():
                text = re.sub(pattern, spelling, text)
            once = re.sub(r"^(.+?)( \1)+$", r"\1", words_of(text))  # It may repeat itself.
            commands += [Command(0, action) for action in meaning(text) or meaning(once)]
        return commands

    def hear(self, stream):
        options = self._vad.VadOptions(
            min_silence_duration_ms=300, speech_pad_ms=300, max_speech_duration_s=25
        )
        found = []
        for span in self._vad.get_speech_timestamps(stream, options):
            segments, _ = self._model.transcribe(
                stream[span["start"] : span["end"]],
                language="en",
                beam_size=1,
                temperature=0,
                without_timestamps=True,
                initial_prompt=self.PROMPT,
                max_new_tokens=8 + 6 * (span["end"] - span["start"]) // RATE_HZ,
            )
            found.append(" ".join(one.text for one in segments))
        return found

    def live(self, stream):
        """A robot cannot batch the detector, so it is also run a window at a time. The caller
        subtracts `batched`, the detector's share of `hear`."""
        session = self._vad.get_vad_model().session
        h = c = np.zeros((1, 1, 128), np.float32)
        for start in range(0, len(stream) - 576, 512):
            _, h, c = session.run(
                None, {"input": stream[None, start : start + 576], "h": h, "c": c}
            )
        self.hear(stream)

    def batched(self, stream):
        self._vad.get_speech_timestamps(stream)
