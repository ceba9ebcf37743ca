"""The Inform 7 code that carries out a theme's rules."""

from collections.abc import Iterator, Mapping

from cogagent.quests.logic import Logic

_COMMON = """
A food can be required.

Definition: a thing is furniture if it is fixed in place and it is not a door.
Describing is a truth state that varies.
Before printing the name of a container (called X) when describing is true:
    say "[if X is open]open[otherwise]closed[end if] ".
To say furnishings:
    now describing is true;
    if a furniture thing is in the location, say "You see [a list of furniture things in the location].";
    repeat with X running through the furniture things in the location:
        if X is an open container and the first thing held by X is nothing:
            say "The [X] is empty.";
        otherwise if X is an open container:
            say "The [X] contains [a list of things in X].";
        otherwise if X is a supporter and the first thing held by X is not nothing:
            say "On the [X] you see [a list of things on X].";
    now describing is false.
Instead of putting something on a fixture:
    say "That is no place to leave things."

To decide whether the typed words name (X - an object):
    unless words were typed, no;
    if X is a thing and the printed name of X is the substituted form of "[the typed words]", yes;
    no.
To decide whether words were typed: (- (match_length > 0 && match_from + match_length <= num_words + 1) -).
To decide which snippet is the typed words: (- (100 * match_from + match_length) -).
To decide which object is the candidate: (- ((parameters > 0) * second + (parameters == 0) * noun) -).
First does the player mean doing something (this is the whole name wins rule):
    if the typed words name the candidate, it is very likely;
    it is possible.
Rule for clarifying the parser's choice:
    do nothing.

Rule for printing a parser error when the latest parser error is the noun did not make sense in that context error:
    say "You can't see any such thing."

When play ends when the story has not ended finally:
    say "The recipe did not ask for that, and it cannot be undone."

Misusing it with is an action applying to two things.
Report misusing it with:
    say "You can't do that with [the second noun]."
"""

_STATES = """
To say states of (X - a food):
    do nothing;
{said}
Before printing the name of a food (called X) while listing contents or printing the things on the floor:
    if describing is false, say states of X.
Before printing the name of a food (called X) when describing is true:
    say states of X.
To say the whole name:
    now describing is true;
    say "[a noun]";
    now describing is false.
Understand "{words}" as a food.
"""

_GOAL = """
Completing is an action applying to nothing.
Understand {make} as completing.
Check completing:
    if the location is not r_0, say "You can only {goal.make} the {goal.product} in the {workroom}." instead;
    if m_0 is not off-stage, say "You have done that already." instead;
    repeat with X running through the required foods:
        if the player does not carry X, say "You do not have all the ingredients yet." instead;
    repeat with X running through the required foods:
        unless {settled}, say "You have not followed all the directions yet." instead.
Carry out completing:
    now every required food is nowhere;
    now the player carries m_0;
    set pronouns from m_0;
    say "You {goal.make} the {goal.product}, and are now carrying it."

Report displaying help message:
    say "[line break]In this game:[line break]{commands}[variable letter spacing]".

Finishing is an action applying to one thing.
Understand "{goal.finish} [something]" as finishing.
Check finishing:
    if the noun is not m_0, say "You would rather {goal.finish} the {goal.product}." instead;
    if the player does not carry m_0, say "You need to take [the noun] first." instead.
Carry out finishing:
    now m_0 is consumed;
    now m_0 is nowhere;
    say "{ending}".
"""

_ACTION = """
A food can be able{n}. A food can be state{n}.
Definition: a thing is fit{n} if {fits}.
Step{n}ing it with is an action applying to two things.
Understand "{name} [something]" and "{name} [something] with/using/in/on [something]" as step{n}ing it with.
Rule for supplying a missing second noun while step{n}ing:
    if the player can see a fit{n} thing (called X), now the second noun is X;
    otherwise say "You need the {tools} for that."
Check step{n}ing it with:
    unless the noun is an able{n} food, say "You can't {name} [the noun]." instead;
    unless the second noun is fit{n}, say "You need the {tools} for that." instead;
    if the player does not carry the noun, say "You need to take [the noun] first." instead;
    if the second noun is portable and the player does not carry the second noun:
        say "You need to take [the second noun] first." instead;
{excluded}
Carry out step{n}ing it with:
    now the noun is state{n};
    now the noun is settled{group};
    say "You {name} [the noun]."
"""


def code(logic: Logic, ids: Mapping[str, str]) -> str:
    """``ids`` has the identifier of each of the theme's names."""
    goal = logic.theme.goal
    commands = dict.fromkeys(each for name in logic.tools if (each := logic.theme.actions[name].command))
    verbs = dict.fromkeys([goal.make, goal.finish, *logic.tools, *commands])
    settled = [f"X is settled{number}" for number in range(len(logic.groups))]
    states = [logic.theme.actions[name].state for name in logic.tools]
    helps = [f"{name} ... with {' or '.join(tools)}" for name, tools in logic.tools.items()]
    helps += [f"{verb} {goal.product}" for verb in (goal.make, goal.finish)]
    parts = [
        *(f'Understand the command "{verb}" as something new.' for verb in verbs),
        *(f"A food can be settled{number}." for number in range(len(logic.groups))),
        _COMMON,
        _GOAL.format(
            goal=goal,
            make=" and ".join(f'"{goal.make} {each}{goal.product}"' for each in ("", "the ")),
            workroom=next(iter(logic.theme.rooms)),
            settled=" and ".join(settled) or "X is required",
            commands="".join(f"  {each}[line break]" for each in helps),
            ending=goal.ending or f"You {goal.finish} the {goal.product}.",
        ),
        *_actions(logic, ids),
        _STATES.format(
            said="\n".join(f'    if X is state{number}, say "{state} ";' for number, state in enumerate(states)),
            words="/".join(("plain", *states)),
        ),
        *(f'Understand "{each} [something] with [something]" as misusing it with.' for each in commands),
    ]
    return "\n\n".join(parts)


def _actions(logic: Logic, ids: Mapping[str, str]) -> Iterator[str]:
    theme = logic.theme
    for number, (name, tools) in enumerate(logic.tools.items()):
        action, group = theme.actions[name], theme.group_of(name)
        excluded = (
            f'    if the noun is state{n}, say "That is {theme.actions[other].state} already." instead;'
            for n, other in enumerate(logic.tools)
            if theme.group_of(other) == group
        )
        yield _ACTION.format(
            n=number,
            name=name,
            state=action.state,
            fits=" or ".join(f"it is {ids[tool]}" for tool in tools),
            tools=" or the ".join(tools),
            group=logic.groups.index(group),
            excluded="\n".join(excluded),
        )
        for tool in tools if action.command else ():
            line = f"{action.command} [something] with/using/in/on [{ids[tool]}]"
            yield f'Understand "{line}" as step{number}ing it with.'
