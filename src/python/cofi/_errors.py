"""The library's failures as exceptions."""

from typing import NoReturn


class Error(Exception):
    """Any failure that the library reports. The message is the one that the program prints."""


class ArgumentError(Error, ValueError):
    """An option is out of range, or contradicts another."""


class InputError(Error, ValueError):
    """The ratings cannot be read as they are."""


class DamagedError(Error):
    """A store or model does not hold what was written to it."""


class UnsupportedError(Error):
    """A newer format, or hardware that is not here."""


class ExistsError(Error, FileExistsError):
    """The output is already there, or is being written."""


class BudgetError(Error, MemoryError):
    """The budget is too small, or an allocation failed."""


class FileError(Error, OSError):
    """The operating system or the device refused."""


class DivergedError(Error, ArithmeticError):
    """Training found no stable learning rate."""


# In the order of cofi_status. A call cancels itself only when its results find no room.
_BY_STATUS = (
    Error,
    ArgumentError,
    InputError,
    DamagedError,
    UnsupportedError,
    ExistsError,
    BudgetError,
    FileError,
    DivergedError,
    BudgetError,
)


def raise_failure(status: int, message: str, cause: BaseException | None) -> NoReturn:
    """For the extension. `cause` was raised during the call, by a signal or a callback."""
    if cause is None:
        raise _BY_STATUS[status](message)
    if message:
        cause.add_note(message)
    raise cause
