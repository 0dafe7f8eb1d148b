"""What training minimises."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

_LARGEST_PULL = 1.0  # A line with a greater loss for each character may be mistyped, and pulls no harder.
_STRICTNESS = 3  # The untaught reader's odds of the text are raised to this: its doubts are not worth keeping.
_LEAST_PULL = 0.1  # Of the CTC loss, on a line that the untaught reader already reads.


class LineLoss:
    """The CTC loss or, on lines that the untaught reader gets right if its logits are given, the distance from those.

    Spaces count as blanks: people type them so unevenly that they would teach it to drop characters.
    """

    def __init__(self, classes: Sequence[str]) -> None:
        characters = [character.strip() for character in classes]
        self._index = {character: at for at, character in enumerate(dict.fromkeys(characters))}
        self._pools = torch.tensor([self._index[character] for character in characters])

    def __call__(self, texts: list[str], logits: Tensor, untaught_logits: Tensor | None) -> Tensor:
        texts, log_odds = [text.replace(" ", "") for text in texts], _log_odds(logits)
        losses = self._ctc(log_odds, texts)
        excess = losses.detach() / torch.tensor(list(map(len, texts))).clamp(min=3) / _LARGEST_PULL
        losses = losses / excess.clamp(min=1)
        if untaught_logits is None:
            return losses.mean()
        untaught = _log_odds(untaught_logits)
        was_right = torch.exp(-_STRICTNESS * self._ctc(untaught, texts))
        drift = functional.kl_div(log_odds, untaught, reduction="none", log_target=True).sum((0, 2))
        return ((1 - was_right + _LEAST_PULL) * losses + was_right * drift).mean()

    def _ctc(self, log_odds: Tensor, texts: list[str]) -> Tensor:
        """Of frames × lines × classes. Classes that stand for the same character pool their odds."""
        pooled = torch.full((*log_odds.shape[:2], len(self._index)), 1e-20).index_add(2, self._pools, log_odds.exp())
        targets = torch.tensor([self._index[character] for character in "".join(texts)], dtype=torch.long)
        lengths, frames = list(map(len, texts)), [len(log_odds)] * len(texts)
        return functional.ctc_loss(pooled.log(), targets, frames, lengths, reduction="none", zero_infinity=True)


def _log_odds(logits: Tensor) -> Tensor:
    return logits.log_softmax(-1).transpose(0, 1).cpu()  # CUDA's CTC gradient is not repeatable.
