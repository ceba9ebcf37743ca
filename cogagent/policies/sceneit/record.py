"""What an episode's line says of its pictures."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from cogagent.neural.pictures.decoding import png
from cogagent.neural.pictures.eyes import Activation, Eye


class Record:
    """The episode's phrases, and in a traced one the activation maps of each different command."""

    def __init__(
        self, phrases: Sequence[str] = (), commands: Any = (), pictures: Sequence[dict[str, str]] = ()
    ) -> None:
        self.phrases, self.pictures = dict.fromkeys(phrases), list(pictures)
        self.commands: dict[str, dict[str, Any]] = dict(commands)

    def meet(self, phrases: Sequence[str]) -> None:
        """Note a step's phrases."""
        self.phrases.update(dict.fromkeys(phrases))

    def add(self, step: int, command: str, activations: Sequence[Activation]) -> None:
        """A map is stored in whole hundredths of its highest value."""
        maps = []
        for phrase, match, regions in activations:
            encoded = base64.b64encode(png(match.pixels)).decode()
            if (picture := {"caption": match.caption, "credit": match.credit, "png": encoded}) not in self.pictures:
                self.pictures.append(picture)
            scaled = np.rint(100 * regions / (regions.max() or 1)).astype(int).tolist()
            maps.append({"phrase": phrase, "picture": self.pictures.index(picture), "regions": scaled})
        self.commands[command] = {"step": step, "command": command, "maps": maps}

    def state(self) -> list[Any]:
        """The arguments that make it again, as JSON values."""
        return [list(self.phrases), self.commands, self.pictures]

    def fields(self, eye: Eye) -> dict[str, Any]:
        """The fields of the line."""
        found = eye.find(list(self.phrases))
        unmatched = [phrase for phrase, match in zip(self.phrases, found, strict=True) if not match]
        traced = {"activations": list(self.commands.values()), "pictures": self.pictures} if self.commands else {}
        return {"phrases": len(self.phrases), "unmatched": unmatched} | traced
