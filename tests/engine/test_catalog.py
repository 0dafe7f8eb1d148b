import pytest

import glyphwire
from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.files import moved_to
from glyphwire.project.model import Place
from tests.engine.building import graph, node, project, project_text

DECLARE = "from glyphwire_filters.core import filter\n@filter({name!r})\ndef mine() -> int:\n    return 42\n"


def test_a_projects_code_runs_only_when_allowed(tmp_path):
    (tmp_path / "filters.py").write_text(
        f"open({str(tmp_path / 'ran')!r}, 'w').close()\n" + DECLARE.format(name="Mine")
    )
    path = tmp_path / "own.gwproj"
    path.write_text(
        project_text(graph({}, {"b": "own.outInteger"}, own=node("Mine")), {"user_filters": ["filters.py"]})
    )
    with pytest.raises(glyphwire.ProjectError, match="has not been allowed"):
        glyphwire.load(path)
    assert not (tmp_path / "ran").exists()
    assert glyphwire.load(path, allow_code=True).run() == {"b": 42}


def test_a_projects_own_filter_keeps_its_name_when_the_library_has_one_too(tmp_path):
    (tmp_path / "own.py").write_text(DECLARE.format(name="DilateRegion"))
    assert Catalog(tmp_path, ["own.py"], allow_code=True).find("DilateRegion").call() == 42


@pytest.mark.parametrize(
    ("source", "message"), [("\n1 / 0", "line 2: 1 / 0"), ("def (", "line 1"), ("raise SystemExit", "SystemExit")]
)
def test_a_broken_file_is_a_problem(tmp_path, source, message):
    (tmp_path / "own.py").write_text(source)
    [problem] = Catalog(tmp_path, ["own.py"], allow_code=True).problems
    assert message in str(problem)


def test_a_broken_plugin_does_not_stop_the_others(tmp_path, monkeypatch):
    (tmp_path / "good_plugin.py").write_text(DECLARE.format(name="FromPlugin"))
    (tmp_path / "sample-1.dist-info").mkdir()
    (tmp_path / "sample-1.dist-info/METADATA").write_text("Name: sample\nVersion: 1\n")
    entry_points = "[glyphwire.filters]\nbroken = missing_plugin\ngood = good_plugin\n"
    (tmp_path / "sample-1.dist-info/entry_points.txt").write_text(entry_points)
    monkeypatch.syspath_prepend(tmp_path)
    catalog = Catalog(tmp_path)
    assert catalog.find("FromPlugin").call() == 42
    assert ["missing_plugin" in str(problem) for problem in catalog.plugin_problems] == [True]
    assert not catalog.problems


def test_a_project_saved_elsewhere_names_the_same_files(tmp_path):
    extra = {
        "user_filters": ["own.py"],
        "samples": [{"file": "samples\\a.png"}],
        "globals": {"Files": {"type": "FileArray", "value": ["a.png"]}, "Text": {"type": "String", "value": "a.png"}},
    }
    before = check_project(project(graph(load=node("LoadImage", inFile="b.png")), extra), Catalog(tmp_path / "old"))
    after = moved_to(before, tmp_path)
    assert after.body(Place()).nodes["load"].parameters == {"inFile": "old/b.png"}
    assert [terminal.value for terminal in after.globals.values()] == [["old/a.png"], "a.png"]
    assert (after.user_filters, after.samples[0].file) == (("old/own.py",), "old/samples/a.png")
