import pytest

from glia_workers.core.model import rules


@pytest.mark.parametrize(
    ("about", "inside", "outside"),
    [
        ("*.ts", "src/deep/a.ts", "a.tsx"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "lib/src/a.ts"),
        ("src/*", "src/a.ts", "src/deep/a.ts"),
        ("src/api", "src/api/a.ts", "src/apis/a.ts"),
        ("docs/**, app/[id]/*.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("src/**, !*.test.ts", "./src/a.ts", "src/a.test.ts"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"),
    ],
)
def test_globs_cover_the_files_that_they_match(about, inside, outside):
    assert rules.covers(about, inside)
    assert not rules.covers(about, outside)


@pytest.mark.parametrize("about", ["{a,b}" * 190, "**/a/" * 150 + "b", "*a" * 400 + "b"])
def test_a_glob_with_countless_readings_is_still_answered(about):
    assert not rules.covers(about, "a/" * 200 + "a" * 500)
