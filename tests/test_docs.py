"""The manual stays true: its links lead somewhere, its names exist, its commands parse and its Python runs."""

import re
import shlex
import shutil
from importlib.util import find_spec

import pytest
import typer.main

from glyphwire.cli.app import app
from glyphwire.teach.labels import read_labels, write_labels
from glyphwire_filters import load_image
from glyphwire_filters.core import shipped
from glyphwire_filters.core.registry import filter_names, find_filter, public_names

ROOT = shipped("")
PAGES = [
    page.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "docs/*.md", "projects/*/README.md", "resources/*/*.md")
    for page in sorted(ROOT.glob(pattern))
]


def found(pattern, pages=PAGES):
    return [(page, match) for page in pages for match in re.findall(pattern, shipped(page).read_text("utf-8"), re.M)]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading():
    for page, (file, anchor) in found(r"\]\((?!http)([^)#]*)#?([^)]*)\)"):
        target = shipped(page).parent / file if file else shipped(page)
        assert target.exists() and (not anchor or anchor in anchors(target)), (page, file, anchor)


def test_the_readme_leads_to_every_page():
    linked = {link for _, link in found(r"\]\((docs/[\w-]+\.md)", ["README.md"])}
    assert linked == {page for page in PAGES if page.startswith("docs/")}


def test_named_files_and_modules_exist():
    files = found(r"(?<![\w/(])((?:filters|studio|resources|projects|tests)/[\w/.]*\w)")
    assert [(page, file) for page, file in files if not shipped(file).exists()] == []
    assert [(page, module) for page, module in found(r"python -m ([a-z_.]+)(?![\w.])") if not find_spec(module)] == []


def test_named_ports_and_filters_exist():
    specs = [find_filter(name) for name in filter_names()]
    ports = {port.name for spec in specs for port in spec.inputs + spec.outputs}
    assert [(page, port) for page, port in found(r"`((?:in|out)[A-Z]\w*)") if port not in ports] == []
    # Filters are named in plain text, and start with few words: Read, Find, Threshold.
    first_words = "|".join({re.match("[A-Z][a-z]*", spec.name)[0] for spec in specs})
    known = "\n".join(["", *filter_names(), *public_names(), "OpenSubtitles", "OpenType"])
    named = found(rf"(?<![\w`\"/])(?<!--entry )(?:{first_words})(?:[A-Z][a-z]+)+(?:_\w+)?\b")
    assert [(page, name) for page, name in named if f"\n{name}" not in known] == []


@pytest.mark.parametrize(("page", "line"), found(r"^ *glyphwire ([a-z][^#\n]*)"))
def test_a_command_parses_and_an_example_has_the_files_that_it_names(page, line):
    name, *arguments = shlex.split(line)
    typer.main.get_command(app).commands[name].make_context(name, list(arguments))
    if page.startswith("projects/"):
        assert all((shipped(page).parent / file).exists() for file in arguments if "/" in file)


@pytest.mark.parametrize("page", dict(found("```python")))
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("glyphwire.teach.teaching.can_fine_tune", lambda: False)  # Both only to save time.
    monkeypatch.setattr("glyphwire.teach.teaching.teach_classic", lambda *_: None)
    for folder in ("examples", "projects"):
        shutil.copytree(shipped("projects/read_number"), f"{folder}/read_number")
    shutil.copy(shipped("projects/read_number/samples/till.jpg"), "a.png")
    shutil.copy(shipped("projects/count_parts/samples/few_parts.jpg"), "tray.png")
    write_labels(tmp_path / "labels.csv", read_labels(shipped("projects/taught_codes/samples/labels.csv"))[:4])
    if page != "docs/teach.md":  # Which writes it.
        shutil.copy(shipped("projects/read_number/read_number.gwproj"), "reader.gwproj")
    for _, block in found(r"(?s)```python\n(.*?)```", [page]):
        exec(block, {"__name__": "manual", "page": load_image("a.png")})
