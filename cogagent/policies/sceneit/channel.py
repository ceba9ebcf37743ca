"""SHA-KG with the scene's pictures as one more channel."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_type_hints

from torch import Tensor, nn

from cogagent.errors import SettingError
from cogagent.loop import Context
from cogagent.neural.device import send
from cogagent.neural.pictures.eyes import Eye, make_eye
from cogagent.neural.pictures.sources import Pictures
from cogagent.policies.sceneit.network import mean_weights
from cogagent.policies.sceneit.policy import SEES_PICTURES
from cogagent.policies.sceneit.record import Record
from cogagent.policies.sceneit.scenes import MAX_PHRASES, phrases_of
from cogagent.policies.shakg import ShaKG
from cogagent.policies.shakg.encoder import View
from cogagent.worlds import World


class SceneChannel(nn.Module):
    """The mean of the features of each view's pictures."""

    def __init__(self, eye: Eye) -> None:
        super().__init__()
        self.eye = eye

    def forward(self, views: Sequence[View]) -> Tensor:
        scenes = [phrases_of(view.sight, MAX_PHRASES) for view in views]
        pictures: Tensor = self.eye([phrase for scene in scenes for phrase in scene])
        return send(mean_weights(scenes, self.eye), pictures.device) @ pictures


class ShaKGWithPictures(ShaKG):
    """SHA-KG, whose high-level attention also weighs the ``pictures`` of the scene's phrases."""

    def __init__(self, *provided: Any, pictures: Pictures | Mapping[str, Any] | None = None, **settings: Any) -> None:
        self.pictures, self._place = Pictures.model_validate(pictures or {}), settings.get("device", "auto")
        if self.pictures.source == "none":
            raise SettingError("without pictures, the policy's kind is shakg", ("pictures", "source"))
        self._records: dict[int, Record] = {}
        super().__init__(*provided, **settings)

    # Its settings are read from its signature, which is ShaKG's and ``pictures``.
    _added = inspect.Parameter("pictures", inspect.Parameter.KEYWORD_ONLY, default=None)
    _own = inspect.Signature([*inspect.signature(ShaKG.__init__).parameters.values(), _added])
    __init__.__signature__ = _own  # type: ignore[attr-defined]
    __init__.__annotations__ = get_type_hints(ShaKG.__init__, include_extras=True) | {"pictures": Pictures | None}

    def channels(self) -> dict[str, nn.Module]:
        self.eye = make_eye(self.pictures, self.shape.high, self._place)
        return {"pictures": SceneChannel(self.eye)}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"pictures": self.eye.identity()}

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        return [*super().advantages(settings), SEES_PICTURES]

    def check(self, world: World) -> Iterable[SettingError]:
        self.eye.check()
        return super().check(world)

    def begin(self, context: Context) -> None:
        self.eye.open()
        super().begin(context)

    def sense(self, contexts: Sequence[Context]) -> list[View]:
        views = super().sense(contexts)
        for context, view in zip(contexts, views, strict=True):
            self._records.setdefault(context.index, Record()).meet(phrases_of(view.sight, MAX_PHRASES))
        return views

    def end(self, context: Context) -> Mapping[str, Any] | None:
        return {**(super().end(context) or {}), **self._records.pop(context.index, Record()).fields(self.eye)}

    def state(self) -> dict[str, Any] | None:
        state = super().state()
        return state and state | {"records": [(world, record.state()) for world, record in self._records.items()]}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.eye.open()
        super().restore(state)
        self._records = {world: Record(*record) for world, record in state["records"]}
