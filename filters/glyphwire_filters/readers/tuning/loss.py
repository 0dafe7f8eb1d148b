"""What training minimises."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

_LARGEST_PULL = 1.0  # A line with a greater loss for each character may be mistyped, and pulls no harder.
_ANCHOR = 1.0
_LEAST_PULL = 0.1


class LineLoss:
    """The CTC loss where the untaught reader errs, and the distance from the untaught reader where it is right.

    With the CTC loss alone, a reader learns the few texts by heart and forgets what they do not show.
    """

    def __init__(self, classes: Sequence[str]) -> None:
        self._index = {character: at for at, character in enumerate(dict.fromkeys(classes))}
        self._pools = torch.tensor([self._index[character] for character in classes])

    def __call__(self, logits: Tensor, untaught_logits: Tensor, texts: list[str]) -> Tensor:
        log_odds, untaught = self._log_odds(logits), self._log_odds(untaught_logits)
        losses, was_right = self._ctc(log_odds, texts), torch.exp(-self._ctc(untaught, texts))
        excess = losses.detach() / torch.tensor(list(map(len, texts))).clamp(min=3) / _LARGEST_PULL
        drift = functional.kl_div(log_odds, untaught, reduction="none", log_target=True).sum((0, 2))
        pull = (1 - was_right + _LEAST_PULL) / excess.clamp(min=1)
        return (pull * losses + _ANCHOR * was_right * drift).mean()

    def _log_odds(self, logits: Tensor) -> Tensor:
        """Frames × lines × characters: classes that stand for the same character pool their odds."""
        odds = logits.softmax(-1).transpose(0, 1).cpu()  # CUDA's CTC gradient is not repeatable.
        return odds.new_full((*odds.shape[:2], len(self._index)), 1e-20).index_add(2, self._pools, odds).log()

    def _ctc(self, log_odds: Tensor, texts: list[str]) -> Tensor:
        targets = torch.tensor([self._index[character] for character in "".join(texts)], dtype=torch.long)
        lengths, frames = list(map(len, texts)), [len(log_odds)] * len(texts)
        return functional.ctc_loss(log_odds, targets, frames, lengths, reduction="none", zero_infinity=True)
