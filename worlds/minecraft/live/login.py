"""Where to play, as whom, and what the player may do there."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from cogagent.files.validation import one_or_more
from cogagent.worlds.minecraft.live.tasks import BlockName, means


def _quoted(version: object) -> object:
    if isinstance(version, int | float):
        raise ValueError('put the version in quotes, as in "1.20", or it is read as a number')
    return version


def _bare_host(host: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,253}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*", host):
        raise ValueError("give a name or an address alone, as in mc.example.org, and the port in port")
    return host


Version = Annotated[str, Field(pattern=r"^\d+(\.\d+){1,2}$"), BeforeValidator(_quoted)]
Mineflayer = Annotated[str, Field(pattern=r"^(latest|\d+\.\d+\.\d+)$")]
Host = Annotated[str, AfterValidator(_bare_host)]
Port = Annotated[int, Field(ge=1, le=65535)]
Username = Annotated[str, Field(pattern=r"^[\w.@+-]+$", max_length=254)]
Auth = Annotated[Literal["offline", "microsoft"], BeforeValidator(lambda auth: str(auth).lower())]


class Allow(BaseModel):
    """What the player may change: ``dig`` is true, false or a list of blocks."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    dig: bool | Annotated[tuple[BlockName, ...], BeforeValidator(one_or_more)] = False
    place: bool = False

    def digs(self, block: str) -> bool:
        """Whether a block may be broken."""
        return self.dig if isinstance(self.dig, bool) else any(means(word, block) for word in self.dig)


EVERYTHING = Allow(dig=True, place=True)


class Login(BaseModel):
    """A server and an account. With no ``version``, the server is asked for its own."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    host: Host
    port: Port = 25565
    version: Version | None = None
    username: Username = "cogagent"
    auth: Auth = "offline"

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"
