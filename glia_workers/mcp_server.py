"""`python -m glia_workers.mcp_server [-C DIR]` is `glia [-C DIR] mcp`."""

import argparse

from glia_workers.client.cli import main

if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-C")
    known, rest = parser.parse_known_args()
    main([*(["-C", known.C] if known.C else []), "mcp", *rest])
