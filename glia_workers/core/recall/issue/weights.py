"""How much each signal counts, as `python -m benchmarks.issues` fits and prints them.

The chance that a file needs the change goes as e to the power of its weighted sum. So does the
chance that a chunk does, given that its file does. `--explain` prints these names.
"""

from collections.abc import Mapping

import numpy as np

from glia_workers.core.recall.rank.evidence import Scores

OF_FILE = {
    "issue text": 2.3,  # the whole issue, against the whole file
    "title": 2.5,
    "snippet": 0.9,  # the words of the code, against the names that the file defines
    "name": 1.4,  # the whole issue, against the name of the file's best definition
    "path": 1.4,
    "identifiers": 2.2,  # such as an option, which the prose names and few files use
    "named": 0.4,  # the issue names the file, or a definition in it
    "frames": 2.2,
    "quotation": 1.2,  # an error message's text, or pasted lines
    "callees": 0.3,  # within two calls of a named definition or a frame
    "commits": 1.7,
}
OF_CHUNK = {
    "issue text": 1.9,  # as a share of that of the file's best chunk
    "snippet": 1.4,
    "name": 2.0,
    "frames": 2.8,
    "quotation": 0.9,
    "callees": 1.4,
    "size": 2.3,  # a long function has more places to be wrong
}


def weighted(signals: Mapping[str, Scores], weights: Mapping[str, float]) -> Scores:
    """Return the sum of the signals that have a weight, each times that weight."""
    total: Scores = np.add.reduce([signals[name] * weight for name, weight in weights.items()])
    return total
