"""An exception for each tw_status, and the class of the library's warnings."""


class Error(Exception):
    """Any failure. Its text is the message that the command would print."""


class InputError(Error, ValueError):
    """A case, a mesh or an argument is wrong."""


class OutOfMemory(Error, MemoryError):
    """The job does not fit, on the host or the GPU."""


class OutputError(Error, OSError):
    """A result could not be written, or Gmsh could not be run."""


class DeviceError(Error):
    """The GPU is missing or failed."""


class Diverged(Error):
    """The fields grew without bound."""


class Stopped(Error):
    """The progress callback returned False."""


class TetwaveWarning(UserWarning):
    """Something that may spoil the results."""


BY_STATUS = dict(enumerate([InputError, OutOfMemory, OutputError, DeviceError, Diverged, Stopped], start=1))
