"""The ready configs and check-server, as a user runs them."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import cogagent
from cogagent.cli import main
from cogagent.errors import InputError
from cogagent.experiments.playing import default_memory
from cogagent.experiments.ready import ready_configs
from cogagent.files.yaml_file import read_yaml
from cogagent.memory import AssociativeMemory
from cogagent.worlds.minecraft.live import gathering
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.server import HOST, NEWEST_VERSION, EmbeddedServer

TOKEN = "eyJhbGciOiJIUzI1NiJ9." + "s3cret" * 30


@pytest.fixture
def stand_ins(monkeypatch):
    installed()
    monkeypatch.setenv("NODE_OPTIONS", f'--require "{Path(__file__).with_name("stand_ins.js")}"')
    monkeypatch.setenv("STAND_IN_TOKEN", TOKEN)


def on(yard):
    return {f"world.{name}": value for name, value in yard.address.items()}


def test_a_course_is_learned_embedded_and_finished_live_and_a_loaded_memory_is_used_as_it_is(tmp_path):
    short = {"world.courses": 1, "world.sections": 3}
    result = cogagent.run("minecraft-live", short, out=tmp_path / "first")
    *training, line = result.episodes
    assert (len(training), line["phase"], line["finished"], line["end"]) == (30, "test", True, line["goal"])
    assert "Courses" in (result.folder / "report.html").read_text()

    stubborn = AssociativeMemory()
    stubborn.observe(["step_to"], ["u2A"], "subgoal")
    stubborn.save(tmp_path / "stubborn.safetensors")
    overrides = {**short, "world.kinds": ["lava"], "memory.load": str(tmp_path / "stubborn.safetensors")}
    (line,) = cogagent.run("minecraft-live", overrides, out=tmp_path / "second").episodes
    assert (line["finished"], set(line["actions"])) == (False, {"step_to"})


def test_the_live_tool_study_has_the_embedded_ones_table_and_learns_from_it(tmp_path):
    live, embedded = (read_yaml(ready_configs()[name]).data for name in ("minecraft-live-tools", "minecraft-tools"))
    assert live["world"]["blocks"] == embedded["world"]["blocks"]
    assert live["policy"]["priors"] == embedded["policy"]["priors"]
    live |= {"seeds": 1, "world": live["world"] | {"tries": 3, "blocks": {"sandstone": "sand", "wool": "white_wool"}}}
    live["policy"]["priors"]["sandstone"]["axe"] = 0.9
    (tmp_path / "short.yaml").write_text(json.dumps(live))
    result = cogagent.run(tmp_path / "short.yaml", only="primed", out=tmp_path / "run")
    assert [line["actions"] for line in result.episodes] == [["axe", "shovel", "shovel"], ["shears"] * 3]


def test_play_on_natural_terrain_on_the_newest_protocol(tmp_path, capfd):
    overrides = {"world.tasks": ["go to ~3 ~8", {"gather": "dirt", "count": 2}], "world.version": NEWEST_VERSION}
    result = cogagent.run("minecraft-play", overrides, out=tmp_path / "run")
    (line,) = result.episodes
    assert line["finished"]
    assert (line["goal"][0] - line["start"][0], line["goal"][2] - line["start"][2]) == (3, 8)
    assert "gather 2 dirt: done" in capfd.readouterr().err
    assert "gathered 2 dirt" in (result.folder / "report.html").read_text()
    assert "f1d1S" in AssociativeMemory.load(default_memory()).counts("terrain")


def test_a_budget_of_steps_cuts_the_tasks_short_and_never_repeats_them(yard, tmp_path):
    def play(task, steps):
        settings = on(yard) | {"world.tasks": [task], "world.username": f"steps{steps}", "budget.steps": steps}
        (line,) = cogagent.run("minecraft-play", settings, out=tmp_path / str(steps)).episodes
        return line["finished"], line["steps"], line["tasks"][0]["reason"]

    assert play("go to ~ ~2", 50) == (True, 3, None)
    assert play("go to ~ ~20", 3) == (False, 3, "timeout")


def test_a_failed_task_on_the_user_s_server_fails_the_command_after_the_report(yard, tmp_path, capsys):
    settings = on(yard) | {"world.tasks": ["gather dirt", "go to ~ ~1"], "world.username": "failing"}
    with pytest.raises(SystemExit) as exit:
        main(["run", "minecraft-play", *(f"{k}={v}" for k, v in settings.items()), "--out", str(tmp_path / "run")])
    *_, done, last = capsys.readouterr().err.splitlines()
    assert (exit.value.code, (tmp_path / "run" / "report.html").exists()) == (1, True)
    assert done.startswith("go to ~0 ~1: done") and last.startswith("cogagent: gather 1 dirt: not_allowed")


def test_a_wrong_task_is_found_by_its_line(tmp_path):
    config = tmp_path / "play.yaml"
    config.write_text(ready_configs()["minecraft-play"].read_text().replace("count: 8", "cuont: 8"))
    number = next(n for n, line in enumerate(config.read_text().splitlines(), 1) if "cuont" in line)
    with pytest.raises(InputError, match=rf"play\.yaml\D+{number}\b.*cuont"):
        cogagent.run(config, out=tmp_path / "run")


def test_orders_in_chat_are_carried_out_and_the_memory_survives_a_kill(yard, tmp_path):
    alice = yard.player("Alice", (-6, 64, 15))
    answer = ("cogagent", "go to -8 -5: done: arrived at [-8, 64, -5]")
    settings = on(yard) | {"world.tasks": [], "world.obey": "Alice", "world.listen": 200, "memory.keep": yard.memory}
    command = [
        "run",
        "minecraft-play",
        *(f"{key}={value}" for key, value in settings.items()),
        "--out",
        tmp_path / "run",
    ]
    with subprocess.Popen([sys.executable, "-c", "from cogagent.cli import main; main()", *command]) as python:
        deadline = time.monotonic() + 120
        while (
            answer not in alice.chat
            or not yard.memory.exists()
            or not AssociativeMemory.load(yard.memory).counts("terrain")
        ):
            assert python.poll() is None and time.monotonic() < deadline
            alice.say("go to -8 -5")
            alice.wait(1)
        os.kill(python.pid, signal.SIGKILL)
    assert "f1d1S" in AssociativeMemory.load(yard.memory).counts("terrain")


@pytest.mark.parametrize("account", ["someone@example.org", "refused@example.org"])
def test_a_token_reaches_neither_the_run_folder_nor_the_terminal(yard, stand_ins, tmp_path, capfd, account):
    settings = on(yard) | {"world.tasks": ["go to ~ ~1"], "world.auth": "Microsoft", "world.username": account}
    try:
        main(["run", "minecraft-play", *(f"{k}={v}" for k, v in settings.items()), "--out", str(tmp_path / "run")])
    except SystemExit as exit:
        assert exit.code == 1
    shown = "".join(capfd.readouterr())
    assert "open https://example.org/link and enter the code ABCD1234" in shown
    assert ("401 Unauthorized" if account.startswith("refused") else "go to ~0 ~1: done") in shown
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "s3cret" not in shown and b"s3cret" not in written


def test_check_server_digs_one_block_and_only_when_told_to(yard, capsys):
    yard.build(((-10, 64, -6), (-6, 64, -4), "dirt"))
    main(["check-server", f"{HOST}:{yard.server.port}", "--username", "checker1"])
    assert [line[:19].split() for line in capsys.readouterr().out.splitlines()] == [
        ["join", "ok"],
        ["jump", "ok"],
        ["step", "up", "ok"],
        ["dig", "not", "tried"],
    ]
    assert yard.changed() == []
    main(["check-server", HOST, "--port", str(yard.server.port), "--username", "checker2", "--dig"])
    assert "broke dirt" in capsys.readouterr().out
    assert len(yard.changed()) == 1


def test_check_server_does_not_jump_on_farmland(yard, capsys):
    yard.build(((-8, 63, -8), (-8, 63, -8), "farmland"))
    main(["check-server", f"{HOST}:{yard.server.port}", "--username", "checker3"])
    assert "jump     not tried" in capsys.readouterr().out


def test_protected_blocks_fail_the_check_and_a_task(stand_ins, capsys, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_MISSES", 2)
    with closing(EmbeddedServer(installed(), terrain="natural")) as server:
        with pytest.raises(SystemExit) as exit:
            main(["check-server", f"{HOST}:{server.port}", "--dig"])
        with cogagent.MinecraftAgent(host=HOST, port=server.port, username="other", allow={"dig": True}) as agent:
            assert agent.do("gather 1 dirt").reason == "protected"
    shown = capsys.readouterr()
    assert (exit.value.code, shown.err) == (1, "cogagent: the player could not dig\n")
    assert "may be protected" in shown.out
