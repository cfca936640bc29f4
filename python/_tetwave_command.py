"""Starts the command that a wheel carries. It lies outside the package, so that it need not wait for numpy."""

import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(os.path.join(os.path.dirname(__file__), "tetwave", "bin", "tetwave"), sys.argv)
