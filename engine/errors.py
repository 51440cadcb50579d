"""The errors that a user can act on."""


class InputError(ValueError):
    """Something that the user gave us cannot be used. The message names the cause."""


class ModelError(InputError):
    """A model or checkpoint cannot be fetched, opened or run."""


class DiskFull(InputError, OSError):
    """Nothing more can be written. What was saved before is whole."""
