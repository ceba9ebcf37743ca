import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import gymnasium
import pytest

import cogagent
from cogagent.policies.outside import register_agent

EXAMPLE = Path(__file__).parents[2] / "examples/language_model_agent.py"
WAY = ["north", "north", "up", "take egg", "down", "south"]
PAID = f"""
import os, signal

class Paid:
    def act(self, obs, reward, done, infos):
        if infos["moves"] == 4 and not os.path.exists("killed"):
            open("killed", "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        with open("bill", "a") as bill:
            print(infos["moves"], reward, file=bill)
        return {WAY}[infos["moves"]]
"""


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_kill_wastes_no_call(data, cli, tmp_path):
    (tmp_path / "paid.py").write_text(PAID)
    words = ["play", "paid.py", "zork1", "--steps", "6", "--out", "run"]
    assert subprocess.run([sys.executable, "-m", "cogagent", *words], capture_output=True).returncode == -9
    journal = tmp_path / "run/cells/default/0-steps.jsonl"
    assert [row["action"] for row in rows(journal)] == WAY[:4]
    with journal.open("a") as file:
        file.write('{"version": 1, "cut sh')
    assert cli(*words, "--resume").status == 0
    assert (tmp_path / "bill").read_text().splitlines() == ["0 0", "1 0", "2 0", "3 0", "4 5", "5 5"]
    (line,) = rows(tmp_path / "run/episodes.jsonl")
    assert (line["actions"], line["score"], len(rows(journal))) == (WAY, 5, 6)


@pytest.fixture
def chat():
    """A chat server on loopback that answers with a fixed way. Gives its address and the prompts that it got."""
    prompts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"])
            message = {"content": f"> {WAY[len(prompts) - 1]}.\nThat seems best."}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}], "usage": {"total_tokens": 9}}).encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/v1", prompts
    server.shutdown()
    server.server_close()


def test_the_language_model_sees_the_map_and_priors(data, chat, cli, tmp_path):
    address, prompts = chat
    settings = [f"policy.options.url={address}", "world.valid_actions=fast"]
    assert cli("play", EXAMPLE, "zork1", *settings, "--steps", 6, "--out", "run").status == 0
    assert "north -> " in prompts[1]
    assert "open mailbox" in prompts[0]
    assert "likeliest first" not in prompts[0]
    assert "\ntake " in prompts[5].partition("likeliest first")[2]
    logged = rows(tmp_path / "run/cells/default/0-steps.jsonl")
    assert [(row["action"], row["stats"]) for row in logged] == [(each, {"total_tokens": 9}) for each in WAY]


def test_go_to_walks_the_map_without_asking_again(data, tmp_path):
    answers = ["north", "east", "north", "north", "south", "north", "go_to(Behind House)", "go_to(Narnia)"]

    class Walker:
        wants_knowledge = True

        def act(self, obs, reward, done, infos):
            return answers.pop(0)

    register_agent("walker", Walker)
    config = {"world": {"kind": "jericho", "game": "zork1"}, "policy": {"kind": "walker"}, "budget": {"steps": 9}}
    (line,) = cogagent.run(config, out=tmp_path / "run", progress=False).episodes
    assert line["actions"][6:] == ["south", "east", "go_to(Narnia)"]


class Corridor(gymnasium.Env):
    """As TALES's environments do, it returns four values, and its score as the reward."""

    def reset(self, *, seed=None, options=None):
        self.place = 0
        return "A corridor.", self.info()

    def info(self):
        return {"score": self.place, "max_score": 3, "admissible_commands": ["east", "explode"], "hint": "go east"}

    def step(self, action):
        self.place += {"east": 1}[action]
        return f"Step {self.place}.", self.place, self.place == 3, self.info()


def test_a_tales_agent_plays_a_tales_environment_and_a_crash_costs_one_episode(tmp_path):
    class Agent:
        episodes = 0

        def reset(self, obs, info, env_name):
            self.episodes += 1

        def act(self, obs, reward, done, infos):
            return "explode" if self.episodes == 2 else infos["hint"].split()[1], {"nb_tokens": 1}

    gymnasium.register("tests/Corridor-v0", Corridor)
    register_agent("tales", Agent())
    config = {"world": {"kind": "text-environment", "id": "tests/Corridor-v0"}, "policy": {"kind": "tales"}}
    lines = cogagent.run(config, {"budget.train": 3}, out=tmp_path / "run", progress=False).episodes
    assert [(line["score"], line["normalised"]) for line in lines] == [(3, 1), (0, 0), (3, 1)]
    assert "failed on 'explode': KeyError" in lines[1]["fault"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class A: pass", "no class with a method act"),
        ("class A:\n def act(*_): pass\nclass B(A): pass", "several agents"),
        ("class A:\n def __init__(self, key): pass\n def act(*_): pass", "options: missing a required argument: 'key'"),
        ("class A:\n def act(*_): pass", "must return a command as a string, not None"),
    ],
)
def test_a_wrong_agent_gets_a_clear_error(source, message, data, cli, tmp_path):
    (tmp_path / "agent.py").write_text(source)
    assert message in cli("play", "agent.py", "zork1").err
