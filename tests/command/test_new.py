"""tetwave new"""

import os
from pathlib import Path

from harness import ROOT, contents, file_size_limit, refusal, summary, tetwave

EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())


def test_every_example_is_listed_with_its_purpose_and_copied_whole():
    listed = dict(line.split(None, 1) for line in tetwave("new").stdout.partition("\n\n")[0].splitlines())
    assert list(listed) == [example.name for example in EXAMPLES]
    for example in EXAMPLES:
        tetwave("new", example.name)
        assert contents(example.name) == contents(example)
        assert len(listed[example.name].split()) > 3


def test_a_copy_runs():
    assert tetwave("new", "midg", "my jobs/first").stdout == "my jobs/first/midg.yaml\n"
    tetwave("run", "my jobs/first/midg.yaml")
    assert summary("my jobs/first/midg.out")["order"] == 6


def test_nothing_is_overwritten_and_a_refusal_copies_nothing():
    Path("coax.yaml").write_text("mine")
    assert "coax.yaml exists" in refusal("new", "coax", ".")
    assert "is not a folder" in refusal("new", "coax", "coax.yaml")
    assert 'did you mean "coax"' in refusal("new", "coaxx", "there")
    assert "unexpected argument" in refusal("new", "coax", "there", "more")
    assert "cannot write" in refusal("new", "cavity", ".", status=1, preexec_fn=file_size_limit(100))
    assert (os.listdir(), Path("coax.yaml").read_text()) == (["coax.yaml"], "mine")
