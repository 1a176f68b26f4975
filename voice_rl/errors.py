"""The one error that users see."""


class InputError(Exception):
    """Bad input. The message is one line naming the thing, the cause and the way out."""
