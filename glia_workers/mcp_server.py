"""`python -m glia_workers.mcp_server [-C DIR] [--home DIR]` is `glia mcp` with those options."""

import argparse

from glia_workers.client.cli import main

if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-C")
    parser.add_argument("--home")
    known, rest = parser.parse_known_args()
    folder = ["-C", known.C] if known.C else []
    home = ["--home", known.home] if known.home else []
    main([*folder, *home, "mcp", *rest])
