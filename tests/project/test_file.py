import json
import os
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import glyphwire
from glyphwire import ProjectError
from glyphwire.engine.catalog import Catalog
from glyphwire.engine.check import check_project
from glyphwire.engine.preview import Previewer, Request
from glyphwire.project.file import project_from_json, project_to_json, read_project, write_project
from glyphwire.project.model import Sample, new_project
from glyphwire_filters.core import shipped
from tests.engine.building import graph, node, project
from tests.fuzzing import ROUNDS, mutated

DOCUMENTED = re.search(r"```json\n(.*?)```", shipped("docs/file-format.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_documented_project_runs(tmp_path):
    (tmp_path / "a.gwproj").write_text(DOCUMENTED)
    image = np.array([[255, 255, 0, 255]], np.uint8)
    assert glyphwire.load(tmp_path / "a.gwproj").run(image=image) == {"widths": [2, 1], "passed": True}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_a_windows_editor_opens(tmp_path, encoding):
    (tmp_path / "é.gwproj").write_text(DOCUMENTED, encoding=encoding, newline="\r\n")
    assert read_project(tmp_path / "é.gwproj") == project_from_json(DOCUMENTED)


def test_an_unknown_filter_survives_a_save():
    future = project(graph(a=node("FromTheFuture", inOdd={"deep": [1, None]}), b=node("Plus", inA="@a.outNew")))
    assert project_from_json(project_to_json(future)) == future


def test_a_sample_whose_name_is_not_unicode_survives_a_save(tmp_path):
    named = replace(new_project(), samples=(Sample(b"caf\xe9.png".decode(errors="surrogateescape")),))
    write_project(named, tmp_path / "a.gwproj")
    assert read_project(tmp_path / "a.gwproj") == named


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "a.gwproj"
    write_project(new_project(), path)

    def power_cut(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", power_cut)
    with pytest.raises(KeyboardInterrupt):
        write_project(project_from_json(DOCUMENTED), path)
    assert read_project(path) == new_project()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 1,\n "graphs": }', "line 2, column 12"),
        (b"\x89PNG\xff", "not a project file"),
        (b"[" * 100_000, "not a project file"),
        (b"[]", "no format number"),
        (b'{"format": 1, "globals": ' + b"[" * 300 + b"]" * 300 + b"}", "nest more than 100 deep"),
        (b'{"format": 1, "globals": {"a": {"value": NaN}}}', "NaN is not a number"),
        (b'{"format": 1, "globals": {"a": {"value": 1e999}}}', "1e999 is not a number"),
        (b'{"format": 1, "graphs": {"Main": {"body": {"layout": {"positions": {"a": [0, 1e30]}}}}}}', "off the canvas"),
        (b'{"format": 99}', "from a newer Glyphwire"),
        (b'{"format": 1, "graphs": {}}', "no graph called Main"),
        (b'{"format": 1, "graphs": {"Main": {}, "Main": {}}}', "'Main' is given twice"),
        (b'{"format": 1, "graphs": {"Main": {"nodes": {}}}}', "graphs.Main.nodes: there is no such key"),
        (b'{"format": 1, "graphs": {"Main": {"body": {"nodes": {"a": {"filter": 5}}}}}}', "nodes.a.filter"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_named_with_the_cause(tmp_path, content, message):
    (tmp_path / "bad.gwproj").write_bytes(content)
    with pytest.raises(ProjectError, match=rf"bad\.gwproj: .*{message}"):
        read_project(tmp_path / "bad.gwproj")


@pytest.mark.parametrize("path", sorted(shipped("projects").glob("*/*.gwproj")), ids=lambda path: path.stem)
def test_a_mutated_project_gives_a_result_or_a_clear_error(path):
    generator, opened = random.Random(path.stem), 0
    for _ in range(ROUNDS):
        try:
            damaged = project_from_json(json.dumps(mutated(json.loads(path.read_bytes()), generator)))
        except ProjectError:
            continue
        opened += 1
        checked = check_project(damaged, Catalog(path.parent / "without its files"))
        assert Previewer().preview(Request(checked)).body is not None
        assert project_from_json(project_to_json(damaged)) == damaged
    assert opened
