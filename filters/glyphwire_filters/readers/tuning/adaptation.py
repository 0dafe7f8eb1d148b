"""The installed reader, made ready for the user's print, and what training has changed in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from glyphwire_filters.readers.deep_model import DeepModel
from glyphwire_filters.readers.network.eight_bit import in_eight_bits
from glyphwire_filters.readers.network.files import installed_network
from glyphwire_filters.readers.network.graph import NetworkGraph
from glyphwire_filters.readers.network.runtime import Floats
from glyphwire_filters.readers.tuning.classes import with_classes_for
from glyphwire_filters.readers.tuning.survey import LineSurvey


@dataclass(frozen=True)
class Adaptation:
    untaught: NetworkGraph
    survey: LineSurvey
    trained_weights: Mapping[str, Floats] = field(default_factory=dict)

    @staticmethod
    def untrained(survey: LineSurvey, texts: Sequence[str]) -> "Adaptation":
        return Adaptation(
            with_classes_for(NetworkGraph.load(installed_network("rec")), texts, survey.upper_case), survey
        )

    def model(self, strength: float) -> DeepModel:
        """With weights this share of the way from the untaught to the trained: part way, less is forgotten."""
        weights = dict(self.untaught.weights)
        for name, trained in self.trained_weights.items():
            weights[name] = weights[name] + np.float32(strength) * (trained - weights[name])
        graph = in_eight_bits(replace(self.untaught, weights=weights)).to_bytes()
        knows_way_up = self.survey.some_were_turned and bool(self.trained_weights) and strength >= 0.5
        return DeepModel(graph, self.untaught.characters, self.survey.stretch, knows_way_up)
