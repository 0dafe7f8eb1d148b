import re

import glyphwire
from glyphwire_filters import load_image
from resources.scripts.screenshots import ROOT
from resources.scripts.tutorial_screenshots import Tutorial

YEARS = {"blank": None, "first_allowed": 2013, "future": 2098, "recent": 2021, "stained": None, "too_old": 2012}


def test_the_tutorial_leads_to_a_project_that_reads_every_plate_with_its_own_font(studio, tmp_path):
    summaries = {}
    tutorial = Tutorial(studio, tmp_path, lambda _, name: summaries.update({name: tutorial.film.summary.text()}))
    tutorial.follow()
    assert list(summaries) == re.findall(r"images/(\w+)\.png", (ROOT / "docs/tutorial.md").read_text("utf-8"))
    assert "broken" in summaries["tutorial_samples"] and tutorial.film.summary.text().endswith("6 ok")
    assert studio.session.body.nodes["recognize_characters"].parameters["inModelFile"]
    project = glyphwire.load(tmp_path / "year.gwproj")
    assert {name: project.run(image=load_image(tmp_path / f"samples/{name}.jpg"))["value"] for name in YEARS} == YEARS
