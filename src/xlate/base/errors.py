"""Errors that reach the user as one message and an exit status."""

EXIT_FINDINGS = 1
EXIT_USAGE = 2
EXIT_ENVIRONMENT = 3


class XlateError(Exception):
    """Something that the user can act on."""

    exit_status = EXIT_FINDINGS


class InputError(XlateError):
    """Wrong usage or bad input."""

    exit_status = EXIT_USAGE


class BrokenEnvironmentError(XlateError):
    """A compiler, device or tool is missing or does not work."""

    exit_status = EXIT_ENVIRONMENT
