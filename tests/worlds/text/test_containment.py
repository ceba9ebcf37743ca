import json
import shutil
import struct

import pytest

import cogagent
from cogagent.errors import InputError
from cogagent.loop import Decision, Policy
from cogagent.skills import Skill
from cogagent.worlds.text.grammar import abbreviations_loop
from cogagent.worlds.text.jericho import JerichoWorld

pytestmark = pytest.mark.filterwarnings("ignore:Jericho has no bindings")

READ = bytes.fromhex("e2 17 0300 01 00  e4 0f 0300 0380 10")
"""Empty the line at 0x300, and read into it."""
FAULTS = {
    "an endless loop": ("8c ffff", "hung"),
    "endless printing": ("e5 7f 20  8c fffc", "hung"),
    "division by zero": ("17 01 00 10", "halted"),
    "a remainder of zero": ("18 01 00 10", "halted"),
    "endless pushes": ("e8 7f 01  8c fffc", "halted"),
    "endless pops": ("2d 10 00  8c fffc", "halted"),
    "endless calls": ("8f 0140", "halted"),
    "a call out of the story": ("8f ffff", "halted"),
    "a jump out of the story": ("8c 7000", "halted"),
    "a return from the top": ("b0", "halted"),
    "an illegal opcode": ("00 00 00", "halted"),
    "a store into the code": ("e2 17 0480 00 01", "halted"),
    "a string out of the story": ("8d ffff", "halted"),
    "an object that its parent does not list": ("99 01", "hung"),
    "an object beyond the last": ("89 3000", "halted"),
    "a window beyond the screen": ("ea 3f 4850  ed 7f 01", "halted"),
    "a line that is never emptied": ("e2 17 0300 01 c7  e4 0f 0300 0380 10", None),
}


CRASH = "e1 13 02fe 00 8405  87 02fe"
"""Make an abbreviation of itself, and print it. Frotz's own stack overflows."""
ON_X = "d0 1f 0300 02 00  41 00 78 c5  8c ffe8"
"""Read again, unless the command starts with an x."""


def assemble(folder, code, start=READ):
    """A version 5 story that reads a command and then runs the code. At 0x500 is a routine that calls itself."""
    story = bytearray(0x600)
    story[0] = 5
    struct.pack_into(">6H", story, 4, 0x400, 0x410, 0x400, 0x40, 0x100, 0x400)
    struct.pack_into(">H", story, 26, len(story) // 4)
    struct.pack_into(">6x4H6x4H", story, 0x40 + 126, 2, 0, 0, 0xE0, 0, 0, 0, 0xE0)
    struct.pack_into(">H", story, 24, 0x200)
    struct.pack_into(">96H", story, 0x200, *[0x2FE // 2] * 96)
    story[0x2FE:0x300] = b"\x94\xa5"
    story[0x300], story[0x380], story[0x401] = 100, 10, 9
    program = start + bytes.fromhex(code)
    story[0x410 : 0x410 + len(program)] = program
    story[0x500:0x504] = bytes.fromhex("00 8f 0140")
    (path := folder / "made.z5").write_bytes(story)
    return path


@pytest.mark.parametrize("name", FAULTS)
def test_a_story_that_goes_wrong_costs_one_episode(name, tmp_path):
    code, fault = FAULTS[name]
    world = JerichoWorld(assemble(tmp_path, code))
    for _ in range(2):
        world.reset(0)
        if not fault:
            assert not world.step(Skill("go")).fault
        assert world.probe([Skill("go")]) == [False]
        assert (fault or "halted") in world.step(Skill("go")).fault


def test_a_story_that_hangs_at_its_start_is_refused(tmp_path):
    with pytest.raises(InputError, match="before its first prompt"):
        JerichoWorld(assemble(tmp_path, "8c ffff", start=b""))


def test_a_crash_of_frotz_costs_one_episode_wherever_it_comes(tmp_path, capfd):
    class Crasher(Policy):
        def privileges(self, learning):
            return ["probe"]

        def begin(self, context):
            context.ask("probe", [Skill("x" if context.episode == 0 else "go")])

        def decide(self, context):
            context.ask("probe", [Skill("x" if (context.episode, context.steps) == (1, 2) else "go")])
            return Decision(Skill("x" if (context.episode, context.steps) == (2, 1) else "go"))

    cogagent.register("policy", "crasher", Crasher)
    world = {"kind": "jericho", "game": str(assemble(tmp_path, ON_X + CRASH)), "patience": 3, "game_seed": 7}
    config = {"world": world, "policy": {"kind": "crasher"}, "budget": {"train": 4}}
    lines = cogagent.run(config, out=tmp_path / "run", progress=False).episodes
    assert [line["actions"] for line in lines] == [[], ["go", "go"], ["go", "x"], ["go"] * 3]
    assert ["process died" in line.get("fault", "") for line in lines] == [True, True, True, False]
    assert {(line["game"], line["game_seed"]) for line in lines} == {(world["game"], 7)}
    assert capfd.readouterr().err.count("no bindings") == 1


def test_a_story_that_crashes_at_its_start_is_refused_before_any_game_is_played(data, cli, tmp_path):
    assemble(tmp_path, CRASH, start=b"")
    status, _, error = cli("run", "jericho", "world.game=[zork1, made.z5]")
    assert (status, "made.z5 cannot be played: as it started" in error) == (2, True), error
    assert not (tmp_path / "runs").exists()


def test_a_list_goes_on_past_a_game_that_always_fails_and_names_what_has_no_score(data, cli, tmp_path):
    assemble(tmp_path, "17 01 00 10")
    settings = ["world.game=[made.z5, detective]", "budget.steps=100", "budget.test=1", "--workers", "1"]
    status, _, error = cli("run", "jericho-suite", *settings, "--out", "run")
    assert (status, "made.z5 was given up: 10 episodes in a row failed" in error) == (1, True), error
    result = cogagent.Result(tmp_path / "run")
    made, detective, *_ = result.table("scores")
    assert (made["score"], made["best"]) == (None, None)
    (mean,) = (row["mean"] for row in result.metrics if row["metric"] == "score")
    assert mean == detective["score"] != 0
    for name in ("report.html", "scores-agent.tex"):
        assert "no bindings for made, so no score" in (tmp_path / "run" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("loop", [(3,), (18,), (69, 95)])
def test_abbreviations_that_lead_back_to_themselves_are_refused(loop, story, tmp_path):
    spoilt = bytearray(story("zork1").read_bytes())
    for number, target in zip(loop, reversed(loop), strict=True):
        (place,) = struct.unpack_from(">H", spoilt, int.from_bytes(spoilt[24:26]) + 2 * number)
        struct.pack_into(">H", spoilt, 2 * place, 0x8005 | (32 + target) << 5)
    (path := tmp_path / "spoilt.z3").write_bytes(spoilt)
    with pytest.raises(InputError, match="abbreviations is damaged"):
        JerichoWorld(path)


def test_no_sound_story_has_such_a_loop(data):
    stories = list((data / "jericho").glob("*.z?"))
    assert stories
    assert not any(abbreviations_loop(path.read_bytes()) for path in stories)


@pytest.mark.parametrize("game", ["detective", "pentari", "acorncourt"])
def test_a_story_without_bindings_ends_where_its_known_twin_does(game, story, plain, tmp_path):
    copy, env = bytearray(story(game).read_bytes()), plain(game)
    copy[18:24] = b"260104"
    (path := tmp_path / "copy.z5").write_bytes(copy)
    world = JerichoWorld(path, game_seed=env.bindings["seed"], valid_steps=1000)
    for command in env.get_walkthrough():
        assert world.step(Skill(command)).terminated == env.step(command)[2], command
    assert world.turn.over


@pytest.mark.parametrize(
    ("game", "command", "fault"), [("detective", "showverb eight", "hung"), ("balances", "take her", "halted")]
)
def test_a_real_fault_is_logged_and_the_next_episode_is_sound(game, command, fault, plain, story, tmp_path):
    class Script(Policy):
        def decide(self, context):
            return Decision(Skill(command if context.episode == 0 else "look"))

    cogagent.register("policy", "script", Script)
    world = {"kind": "jericho", "game": str(story(game)), "valid_steps": 1, "patience": 2}
    config = {"world": world, "policy": {"kind": "script"}, "budget": {"train": 2}, "trace": "all"}
    result = cogagent.run(config, out=tmp_path / "run", progress=False)
    first, second = result.episodes
    assert first["fault"] == f"the game {fault}{' with a run-time error' * (fault == 'halted')} on '{command}'"
    assert "fault" not in second
    assert result.summary["faults"] == 1
    assert JerichoWorld(story(game)).step(Skill("examine me")).observation.text == plain(game, 1).step("examine me")[0]


def test_valid_actions_survive_containers_inside_each_other(played):
    way = "n,n,u,take egg,d,s,e,open window,w,take sack,open sack,take garlic,take lunch,w,take sword"
    world = played("zork1", *way.split(","))
    for command in ("open egg with sword", "take canary", "put sack in egg", "put egg in sack"):
        assert world.step(Skill(command)).success
    assert Skill("east") in world.valid("exact")
    assert world.probe([Skill("take it"), Skill("east")]) == [False, True]
    assert "on 'take it'" in world.step(Skill("take it")).fault


@pytest.mark.parametrize(
    ("game", "commands"), [("spellbrkr", ["turn off zipper", "frotz burin"]), ("sorcerer", ["learn izyuk spell"])]
)
def test_commands_known_to_stop_jericho_harm_no_game(game, commands, plain, played):
    env = plain(game)
    world = played(game, game_seed=env.bindings["seed"], valid_steps=10_000)
    for planned in env.get_walkthrough():
        here = world.snapshot()
        for command in commands:
            world.step(Skill(command))
            world.restore(here)
        world.step(Skill(planned))
    assert world.record()["score"] == env.get_max_score()


@pytest.mark.parametrize("game", ["zork1", "enchanter", "detective"])
def test_no_command_touches_a_file(game, played, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    commands = ["save", "restore", "script", "transcript on", "recording on", "replay", "undo", "\\R", "\\X", "\\s"]
    world = played(game)
    outcomes = [world.step(Skill(command)) for command in commands]
    assert not any(outcome.fault or outcome.terminated for outcome in outcomes)
    assert "failed" in outcomes[0].observation.text.lower()
    assert not world.step(Skill("quit")).terminated
    assert world.step(Skill("y")).terminated
    assert world.reset(0).text
    assert (list(tmp_path.iterdir()), *capfd.readouterr()) == ([], "", "")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("ópen mailbôx", "open mailbox"),
        ("open\tmailbox\r\n", "open mailbox"),
        ("open\0mailbox", "open mailbox"),
        ("say “日本”", 'say "??"'),
        ("a" * 197 + "é", "a" * 97),
        ("open mailbox" + " " * 100_000, "open mailbox".ljust(97)),
    ],
    ids=range(6),
)
def test_a_command_is_sent_as_a_player_could_type_it(typed, sent, plain, played):
    world = played("zork1")
    valid, outcome = world.probe([Skill(typed)]), world.step(Skill(typed))
    assert (outcome.action, outcome.observation.text) == (sent, plain("zork1", 1).step(sent)[0])
    assert valid == [outcome.success]


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("cut.z5", lambda story: story[:50_000], "cut short: 50,000 of 84,876 bytes"),
        ("stub.z5", lambda story: story[:20], "cut short: 20 bytes"),
        ("empty.z5", lambda story: b"", "it is empty"),
        ("page.z5", lambda story: b"<!DOCTYPE html>" * 9, "not a Z-machine story file"),
        ("zeros.z5", lambda story: b"\5" + bytes(999), "header is damaged"),
        ("huge.z8", lambda story: story * 20, "larger than the limit"),
        ("old.ulx", lambda story: b"Glul" + bytes(99), "tw-make"),
        ("pictures.z6", lambda story: b"\6" + story[1:], "version 6"),
    ],
)
def test_a_bad_story_file_is_named_with_its_line(name, spoil, message, story, cli, tmp_path):
    (tmp_path / name).write_bytes(spoil(story("zork1").read_bytes()))
    (tmp_path / "c.yaml").write_text(f"policy: {{kind: random}}\nworld: {{kind: jericho, game: {name}}}\n")
    status, _, error = cli("run", "c.yaml", "budget.train=1")
    assert status == 2
    assert all(part in error for part in ("c.yaml", "2", name, message)), error


def test_a_missing_game_says_what_to_do(data, cli, tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text(json.dumps({"world": {"kind": "jericho"}, "policy": {"kind": "random"}}))
    assert "did you mean 'zork1'" in cli("check", "c.yaml", "world.game=zorkk1").err
    assert "there is no file" in cli("check", "c.yaml", "world.game=games/zork1.z5").err
    monkeypatch.setenv("COGAGENT_DATA", str(tmp_path))
    assert "`cogagent data jericho`" in cli("check", "c.yaml", "world.game=zork1").err
    assert "`cogagent data jericho-more`" in cli("check", "c.yaml", "world.game=zork2").err


def test_a_story_without_bindings_plays_and_says_what_is_missing(story, tmp_path):
    shutil.copy(story("zork1"), path := tmp_path / "my gamé.z5")
    with path.open("ab") as file:
        file.write(b"\0")
    with pytest.warns(UserWarning, match="score and maximum read 0"):
        world = JerichoWorld(path)
    assert "West of House" in world.reset(0).text
    assert {Skill("open OBJ", ("mailbox",)), Skill("north")} <= set(world.valid())
    assert "leaflet" in world.step(Skill("open mailbox")).observation.text
    assert (world.record()["game"], "normalised" in world.record()) == (str(path), False)


def test_a_story_that_is_deleted_during_a_run_gets_an_error(story, tmp_path):
    world = JerichoWorld(shutil.copy(story("zork1"), tmp_path), game_seed=None)
    (tmp_path / "zork1.z5").unlink()
    with pytest.raises(InputError, match=r"cannot read .*zork1\.z5"):
        world.reset(5)
