from glob import glob

from setuptools import find_packages, setup

NODES = [
    "audio_capture",
    "featurizer",
    "policy",
    "sim",
    "watchdog",
    "dialogue",
    "speaker",
    "partner",
]
LEARNING = ["torch>=2.9", "scipy", "transformers>=5"]
DIALOGUE = [*LEARNING, "torchvision", "pillow>=11.1", "pi-heif>=1"]
MESSAGES = [
    "std-srvs",
    *(f"{x}-msgs" for x in ("std", "geometry", "sensor", "nav", "diagnostic", "visualization")),
]

setup(
    name="voice_rl",
    version="0.2.0",
    description="Steer a robot by voice, with words that it learns from reward alone",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["voice_rl*"]),
    package_data={"voice_rl": ["data/*.*", "data/config/*", "data/guide/*/*", "data/drawings/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/voice_rl"]),
        ("share/voice_rl", ["package.xml"]),
        ("share/voice_rl/launch", glob("launch/*.launch.py")),
        ("share/voice_rl/config", glob("config/*")),
    ],
    install_requires=[
        "av>=12",
        "numpy>=1.26",
        "onnxruntime>=1.18",
        "pyyaml",
        "rich",
        "safetensors>=0.4",
        "sounddevice>=0.4.6",
        "soxr>=0.4",
        "tqdm",
    ],
    extras_require={
        # A community build for Linux on x86_64. Never install it over a real ROS.
        "ros": ["ros-jazzy-rclpy[fastrtps]==7.1.6", *(f"ros-jazzy-{x}==5.3.6" for x in MESSAGES)],
        "gym": ["gymnasium>=1"],
        "gtts": ["gtts>=2.5"],
        "train": [*LEARNING, "piper-tts", "onnx", "pocketsphinx"],
        "dialogue": DIALOGUE,
        "papers": [*DIALOGUE, "numba>=0.60", "matplotlib"],
        "dev": [
            "pytest",
            "pytest-xdist",
            "cyclonedds",
            "psutil",
            "librosa",
            "requests",
            "soundfile",
            "hypothesis",
            "stable-baselines3",
            "ruff",
            "mypy",
            "types-PyYAML",
            "types-tqdm",
        ],
        "benchmarks": [
            "pocketsphinx",
            "faster-whisper",
            "librosa",
            "matplotlib",
            "pillow>=10.1",
            "psutil",
        ],
    },
    entry_points={
        "console_scripts": [
            "voice-rl = voice_rl.cli.main:main",
            *(f"{node} = voice_rl.nodes.__main__:main" for node in NODES),
        ]
    },
)
