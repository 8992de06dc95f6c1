#!/usr/bin/env python
"""The `tenter` command, run from a checkout."""

import sys

from lims.commands import main

if __name__ == "__main__":
    sys.exit(main())
