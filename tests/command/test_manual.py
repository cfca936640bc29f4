"""What the README and the manual show works. docs/architecture.md gives the rules for their blocks."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, TIMEOUT, launcher, needs_gmsh, tetwave

jsonschema = pytest.importorskip("jsonschema")
yaml = pytest.importorskip("yaml")

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ENVIRONMENT = os.environ | {
    "PATH": f"{BUILD}:{os.environ['PATH']}",
    "PYTHONPATH": str(BUILD / "python"),
    "MPLBACKEND": "agg",
}


def blocks(page):
    """Each one's language, file name and text."""
    return FENCE.findall(page.read_text())


def pages_with(*languages):
    chosen = [page for page in PAGES if any(block[0] in languages for block in blocks(page))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def printed_by(*words):
    result = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_shell(script):
    if "mpirun" in script:
        if not launcher(2):
            pytest.skip("no ranks can be started")
        script = script.replace("mpirun -n 2", shlex.join(launcher(2)))
    return printed_by("bash", "-e", "-c", script)


@needs_gmsh
@pages_with("sh", "python")
def test_a_page_runs(page):
    Path("build").symlink_to(BUILD)
    printed = imports = ""
    for language, name, text in blocks(page):
        if name.startswith("examples/"):
            assert yaml.safe_load(text) == yaml.safe_load((ROOT / name).read_text())
        elif name:
            Path(name).write_text(text)
        elif language == "sh":
            printed = run_shell(text)
        elif language == "python":
            printed = printed_by(sys.executable, "-B", "-c", imports + text)
            imports += "".join(re.findall(r"^import .*\n", text, re.MULTILINE))
        elif language == "output":
            assert set(text.splitlines()) <= set(printed.splitlines())


@pages_with("yaml")
def test_cases_and_their_parts_fit_the_schema(page):
    validator = jsonschema.Draft7Validator(json.loads(tetwave("schema").stdout))
    for language, _, text in blocks(page):
        if language == "yaml":
            validator.validate({"mesh": "any.msh"} | yaml.safe_load(text))


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_named_sources_exist():
    named = {path for page in PAGES for path in re.findall(r"`((?:src|examples|include)/[\w./]+)`", prose(page))}
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_index_has_every_page_and_validation_every_example():
    index, validation = prose(ROOT / "README.md"), prose(ROOT / "docs/validation.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in index] == []
    assert [folder.name for folder in ROOT.glob("examples/*/") if f"`{folder.name}`" not in validation] == []
