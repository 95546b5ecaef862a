"""The settings of a parser's training run."""

import configparser
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from thinc.api import Config

from ...errors import HeadednessError
from ...treebanks.decoding import read_text


@dataclass(frozen=True)
class ParserSettings:
    """The defaults suit a CPU."""

    encoder: str = "google/bert_uncased_L-2_H-128_A-2"
    width: int = 256
    layers: int = 0
    label_width: int = 128
    dropout: float = 0.1
    learn_rate: float = 1e-3
    warmup_steps: int = 160
    batch_size: int = 32
    patience: int = 2
    """Epochs without a gain of 0.05 in dev F1 before the learning rate is quartered."""
    decays: int = 2
    """How often that may happen. The next time, training stops."""
    max_epochs: int = 100
    seed: int = 0
    gpu: bool = False

    @classmethod
    def from_file(cls, path: Path) -> "ParserSettings":
        text = read_text(path)
        try:
            given = Config().from_str(text)["parser"]
            defaults = asdict(cls())
            return cls(**{key: type(defaults[key])(value) for key, value in given.items()})
        except (ValueError, KeyError, TypeError, configparser.Error):
            names = ", ".join(setting.name for setting in fields(cls))
            problem = f"not a parser config. It needs a [parser] section with any of: {names}."
            raise HeadednessError(problem, str(path)) from None
