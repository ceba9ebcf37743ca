"""Writes a mine as a TextWorld game: a row of galleries, each closed by one of Minecraft's blocks."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from cogagent.cache import in_cache, made_once
from cogagent.errors import require
from cogagent.worlds.minecraft.tools import TOOLS, best_tools

OBJECTIVE = "Dig your way out of the mine. Each block gives way only to the tool that suits it best."
HOLDS = "It holds."
"""The reply to a dig with a wrong tool."""
# A wrong dig is as admissible as a right one, so the list of commands says nothing of the answer.
RULES = '''
type t {
    inform7 { type { kind :: "thing"; } }
}
type r {
    predicates { at(P, r); at(t, r); outside(r); }
    inform7 {
        type { kind :: "room"; }
        predicates {
            at(P, r) :: "The player is in {r}";
            at(t, r) :: "The {t} is in {r}";
            outside(r) :: "";
        }
    }
}
type P {
    rules { look :: at(P, r) -> at(P, r); }
    inform7 { commands { look :: "look" :: "looking"; } }
}
type I {
    predicates { in(o, I); }
    rules { inventory :: at(P, r) -> at(P, r); }
    inform7 {
        predicates { in(o, I) :: "The player carries the {o}"; }
        commands { inventory :: "inventory" :: "taking inventory"; }
    }
}
type o : t {
    inform7 { type { kind :: "tool"; } }
}
type b : t {
    predicates { yields(b, o); hides(b, r); broken(b); }
    rules {
        dig/right :: at(P, r) & at(b, r) & $in(o, I) & $yields(b, o) & $hides(b, r') -> at(P, r') & broken(b);
        dig/wrong :: at(P, r) & $at(b, r) & $in(o, I) -> at(P, r);
    }
    inform7 {
        type {
            kind :: "obstacle";
            definition :: "An obstacle is scenery. An obstacle can be broken. An obstacle is usually not broken.";
        }
        predicates {
            yields(b, o) :: "The weakness of the {b} is the {o}";
            hides(b, r) :: "The far side of the {b} is the {r}";
            broken(b) :: "The {b} is broken";
        }
        commands {
            dig/right :: "dig {b} with {o}" :: "digging the {b} with the {o}";
            dig/wrong :: "dig {b} with {o}" :: "digging the {b} with the {o}";
        }
        code :: """
            Use MAX_EXPRESSION_NODES of 2000.
            An obstacle has an object called the weakness. An obstacle has an object called the far side.

            Digging it with is an action applying to two things.
            Understand "dig [something] with [something]" as digging it with.

            Check digging it with:
                if the noun is not an obstacle, say "That is not in your way." instead;
                if the second noun is not a tool, say "That is no tool." instead.

            Carry out digging it with:
                if the second noun is the weakness of the noun:
                    say "It breaks, and you step through.";
                    now the noun is broken;
                    now the noun is nowhere;
                    move the player to the far side of the noun;
                otherwise:
                    say "It holds."

            Instead of dropping a tool, say "You had better keep it."
        """;
    }
}
'''


def spoken(block: str) -> str:
    """A block's name in the text."""
    return block.replace("_", " ")


def mine_file(blocks: Sequence[str]) -> Path:
    """The .json file of the mine with these blocks in this order. It is written once, in the user's cache."""
    digest = hashlib.sha256(json.dumps([Path(__file__).read_text("utf-8"), blocks]).encode()).hexdigest()[:24]
    return made_once(in_cache("mines", f"mine-{digest}.json"), lambda: json.dumps(_game(blocks).serialize()).encode())


def _game(blocks: Sequence[str]) -> Any:
    logic, generator = require("textworld.logic", "text"), require("textworld.generator", "text")
    fact, thing = logic.Proposition, logic.Variable
    rooms = [thing(f"r_{number}", "r") for number in range(len(blocks) + 1)]
    tools = {tool: thing(f"o_{number}", "o") for number, tool in enumerate(TOOLS)}
    facts = [fact("at", [thing("P"), rooms[0]]), *(fact("in", [tool, thing("I")]) for tool in tools.values())]
    facts.append(fact("outside", [rooms[-1]]))
    texts = {tool.name: (name, "It is made of iron.") for name, tool in tools.items()}
    texts[rooms[-1].name] = ("daylight", "You are out of the mine.")
    quests = []
    for number, block in enumerate(blocks):
        obstacle, here, there = thing(f"b_{number}", "b"), rooms[number], rooms[number + 1]
        facts += [fact("at", [obstacle, here]), fact("hides", [obstacle, there])]
        facts.append(fact("yields", [obstacle, tools[best_tools(block)[0]]]))
        texts[obstacle.name] = (spoken(block), "It fills the passage.")
        texts[here.name] = (f"gallery {number + 1}", f"The {spoken(block)} is in your way.")
        quests.append(generator.Quest([generator.Event(conditions=[fact("broken", [obstacle])])], reward=1))
    game = generator.Game(generator.World.from_facts(facts, _knowledge()), None, quests)
    game.objective = OBJECTIVE
    for name, info in game.infos.items():
        info.name, info.desc = texts.get(name, (None, None))
    game.infos[tools["shears"].name].indefinite = "some"
    return game


@cache
def _knowledge() -> Any:
    rules = require("textworld.logic", "text").GameLogic.parse(RULES)
    return require("textworld.generator.data", "text").KnowledgeBase(rules, "")
