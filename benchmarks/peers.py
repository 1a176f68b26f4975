"""The recognizers behind the voice packages that ROS users pick today.

Each has `hear(stream)`, which gives detections for a whole stream, and `live(stream)`, which does
the work that it would do on a robot, 40 ms at a time.
"""

import re
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.streams import DATA
from voice_rl.audio.files import read_sound, sound_files
from voice_rl.audio.spectrum import RATE_HZ, STEP, to_int16
from voice_rl.navigation.world.arena import MEANINGS
from voice_rl.navigation.world.recordings import ENGLISH


class PocketSphinx:
    """Keyword mode at a lax threshold. Each detection has a score, so stricter ones come free."""

    def __init__(self):
        from pocketsphinx import Decoder

        with tempfile.NamedTemporaryFile("w") as keywords:
            keywords.writelines(f"{word} /1e-20/\n" for word in MEANINGS)
            keywords.flush()
            self._decoder = Decoder(kws=keywords.name, lm=None, loglevel="FATAL")
        # Left alone, its cepstral mean drifts toward the silence between words, and it hears less.
        self._mean = self._decoder.get_cmn()
        self.hear(np.concatenate([read_sound(x) for x in sound_files(DATA / "talk/train")[::200]]))
        self._mean = self._decoder.get_cmn()

    def hear(self, stream):
        """(meaning, score) for each detection. One word may be reported several times over."""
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
            found += [(MEANINGS.index(word), score) for word, _, _, score in kept]
        return found

    live = hear


class Whisper:
    """Whisper tiny in faster-whisper (int8), behind Silero's voice detector.

    A transcript counts when it is a command and nothing else. That keeps its false moves low.
    """

    PROMPT = "Commands for a robot: up, down, left, right, stop."

    def __init__(self):
        from faster_whisper import WhisperModel, vad

        self._vad = vad
        self._model = WhisperModel(str(self.converted()), "cpu", compute_type="int8", cpu_threads=1)

    @staticmethod
    def converted():
        folder = Path.home() / ".cache/voice_rl/whisper-tiny-ct2"
        if not (folder / "model.bin").exists():
            from ctranslate2.converters import TransformersConverter

            converter = TransformersConverter("openai/whisper-tiny", copy_files=["tokenizer.json"])
            converter.convert(str(folder), force=True)
        return folder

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
                max_new_tokens=8 + 5 * (span["end"] - span["start"]) // RATE_HZ,
            )
            words = re.findall("[a-z']+", " ".join(one.text for one in segments).lower())
            text = " ".join(dict.fromkeys("right" if x == "write" else x for x in words))
            if "stop" in words or text in ENGLISH:
                found.append((MEANINGS.index(ENGLISH.get(text, "stop")), 1.0))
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
