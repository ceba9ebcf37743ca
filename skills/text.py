"""Commands of text games as skills: a template, and the objects that fill its slots."""

from functools import lru_cache

from cogagent.errors import InputError
from cogagent.skills.skill import Skill

SLOT = "OBJ"


@lru_cache(maxsize=1 << 16)
def spell(skill: Skill) -> str:
    """The command for a skill: ``Skill("put OBJ in OBJ", ("egg", "case"))`` is "put egg in case".

    A skill without objects is any text. One without slots is followed by its objects: ``Skill("open", ("door",))``.
    """
    if not skill.args:
        return skill.verb
    first, *rest = skill.verb.split(SLOT)
    if not rest:
        return " ".join((first, *map(str, skill.args)))
    if len(rest) != len(skill.args):
        raise InputError(f"the template '{skill.verb}' takes {len(rest)} objects, not {len(skill.args)}")
    return first + "".join(f"{name}{after}" for name, after in zip(skill.args, rest, strict=True))
