"""The error that users see."""


class OffblockError(Exception):
    """A failure whose message names the cause and the remedy. It is shown with no traceback."""
