import numpy as np
import pytest

from glyphwire_filters import train_ocr_deep
from glyphwire_filters.core import FilterError
from glyphwire_filters.learning.tables import ignore_progress
from glyphwire_filters.readers.network.files import installed_network
from glyphwire_filters.readers.network.graph import NetworkGraph
from glyphwire_filters.readers.network.runtime import Network, network_input, resized
from glyphwire_filters.readers.train_deep import can_fine_tune
from glyphwire_filters.readers.tuning.classes import with_classes_for
from glyphwire_filters.readers.tuning.survey import survey_lines
from tests.readers.printing import printed

needs_torch = pytest.mark.skipif(not can_fine_tune(), reason="PyTorch is in the extra `teach`")


@pytest.fixture(scope="module")
def graph():
    return NetworkGraph.load(installed_network("rec"))


@needs_torch
def test_pytorch_computes_what_onnxruntime_does(graph, monkeypatch):
    import torch

    from glyphwire_filters.readers.tuning import torch_graph

    monkeypatch.setattr(torch_graph, "_has_bfloat16", lambda: False)
    batch = network_input([resized(printed(text), 90, 48) for text in ("A17", "B2")], 96)
    network = torch_graph.TorchGraph(graph, frozen=30)
    logits = network.logits(network.frozen_part(torch.from_numpy(batch)))
    expected = Network(installed_network("rec").read_bytes()).run(batch)
    np.testing.assert_allclose(logits.softmax(-1).detach().cpu(), expected, atol=1e-3)


def test_unseen_letters_keep_their_classes_and_new_signs_get_one(graph):
    classes = with_classes_for(graph, ["12⑆", "品3"], upper_case=True).characters
    assert len(classes) < 400
    assert {"K", "Ä", "⑆", "品"} <= set(classes)
    assert classes.count("K") == 2


def test_a_script_of_which_little_was_seen_keeps_every_class(graph):
    texts = ["请在阴凉干燥处保存", "生产日期见包装背面", "开封后尽快食用"]
    assert len(with_classes_for(graph, texts, upper_case=False).characters) == len(graph.characters)


def test_the_survey_finds_turned_lines_and_labels_in_capitals():
    lines = [printed("Batch 47"), printed("Keep dry")[::-1, ::-1]]
    survey = survey_lines(lines, ["BATCH 47", "KEEP DRY"], ignore_progress)
    assert (survey.some_were_turned, survey.upper_case) == (True, True)
    np.testing.assert_array_equal(survey.upright_lines[1], printed("Keep dry"))


@needs_torch
def test_training_is_repeatable():
    lines, texts = [printed("12"), printed("34")], ["12", "35"]
    first, again, other = (train_ocr_deep(lines, texts, steps=2, seed=seed).graph for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("texts", "cause"), [(["A", "B"], "1 pictures and 2 texts"), ([" "], "text 1 is empty")])
def test_texts_must_match_the_pictures(texts, cause):
    with pytest.raises(FilterError, match=cause):
        train_ocr_deep([printed("A")], texts)
