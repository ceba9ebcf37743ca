"""What carries over from one text game to another: which templates a command's objects prime, and which are apt."""

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.skills import Skill

TEMPLATE, OBJECT = "template", "object"
"""The associative memory's relations."""
AL = 30.0
"""With this ``al``, a template that follows a cue one time in fifty is still primed by it."""

Objects = tuple[str, ...]


def reinforce(memory: AssociativeMemory, scene: Scene, template: str, objects: Objects) -> None:
    """Let a command's cues prime its template and its objects."""
    for relation in (TEMPLATE, OBJECT):
        if relation not in memory.relations:
            memory.configure(relation, rule="counts", pairs=False, al=AL)
    memory.observe([template], cues_of(scene, objects), TEMPLATE)
    for thing in objects:
        memory.observe([thing], [role_of(scene, thing)], OBJECT)


def cues_of(scene: Scene, objects: Objects) -> tuple[str, ...]:
    """What primes a template: its objects and whether they are held, or with no objects the exits that are named."""
    if not objects:
        return ("no object", *scene.exits)
    if len(objects) == 1:
        return role_of(scene, objects[0]), objects[0]
    first, second = objects
    return f"{role_of(scene, first)}, {role_of(scene, second)}", f"first {first}", f"second {second}"


def objects_of(skill: Skill) -> Objects:
    """A command's objects."""
    return tuple(map(str, skill.args))


def role_of(scene: Scene, thing: str) -> str:
    """Whether a thing is held or in the room."""
    return "held" if thing in scene.held else "in the room"
