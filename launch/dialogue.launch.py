"""Talk about what a camera sees. `--show-args` lists the arguments."""

from voice_rl.nodes.launching import launch_description


def generate_launch_description():
    return launch_description("dialogue")
