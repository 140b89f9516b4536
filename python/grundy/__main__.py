"""The `grundy` command."""

import signal
import sys

from grundy import _native


def main() -> int:
    # The command sees to Ctrl-C by itself, and Python's handler would only note it for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
