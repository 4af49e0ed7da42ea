"""The rewrites that come before the rules for claims."""

import json
import re
from pathlib import Path

from benchmarks import cognition
from glia_workers.core.cognition.claims.rewrites import REWRITES, rewritten


def test_passing_over_a_pattern_without_its_cues_changes_no_sentence():
    texts = [path.read_text() for path in Path(cognition.__file__).parent.glob("*.ndjson")]
    quoted = {found for text in texts for found in re.findall(r'"[A-Z][^"\\:]{15,}"', text)}
    changed = 0
    for sentence in (json.loads(text).rstrip(".") for text in quoted):
        expected = sentence
        for _, pattern, replacement in REWRITES:
            expected = pattern.sub(replacement, expected)
        assert rewritten(f"- {sentence}") == expected
        changed += expected != sentence
    assert changed > 100
