"""The errors that Coldopen raises on purpose. Each message is one plain sentence for the user."""


class ColdopenError(Exception):
    """The root of every error that has a message for the user."""


class InputError(ColdopenError):
    """A file or an option cannot be used."""


class PlanError(InputError):
    """A plan has a mistake; the message names the beat and the field."""


class ModelError(ColdopenError):
    """A model cannot be fetched, converted, loaded or reached."""


class OutputError(ColdopenError):
    """A result cannot be written."""
