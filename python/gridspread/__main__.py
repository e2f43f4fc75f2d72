"""The `gridspread` command."""

import sys

from . import _core


def main() -> int:
    return _core.run_command(["gridspread", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
