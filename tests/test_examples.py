"""The researcher's and the modeller's work in examples/, from a copy. The player's is among the live tests."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, stdev

import pytest

import cogagent

EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES = {"detective": 360, "enchanter": 400, "ludicorp": 150, "zork1": 350, "zork3": 7}


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_researcher_kills_and_resumes_a_study_of_an_agent_from_their_own_package(data, tmp_path):
    folder = shutil.copytree(EXAMPLES / "researcher", tmp_path / "researcher")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, "."], cwd=folder, check=True)
    small = ["budget.steps=4", "budget.test=0", "world.valid_steps=2", "world.patience=2", "trace=none"]
    command = [sys.executable, "-P", "-m", "cogagent", "run", "study.yaml", *small, "--workers", "1", "--out", "run"]
    there = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    finished, journal = (folder / "run/cells/curious" / name for name in ("0-0/done.json", "0-1-steps.jsonl"))
    with subprocess.Popen(command, **there) as first:
        while first.poll() is None and not journal.exists():
            time.sleep(0.02)
        first.kill()
    assert not (folder / "run/summary.json").exists()
    written = finished.stat().st_mtime_ns
    subprocess.run([*command, "--resume"], check=True, **there)
    assert (finished.stat().st_mtime_ns, len(journal.read_text().splitlines())) == (written, 4)

    episodes = cogagent.Result(folder / "run").episodes
    *table, last = rows(folder / "run/tables/scores.csv")
    assert [row["game"] for row in table] == list(GAMES)
    for agent in ("curious", "explorer"):
        played = [line for line in episodes if line["condition"] == agent and not line.get("cut")]
        scores = {
            game: [fmean(e["score"] for e in played if (e["game"], e["seed"]) == (game, seed)) for seed in range(3)]
            for game in GAMES
        }
        assert [row[agent] for row in table] == [f"{fmean(own):.1f} ± {stdev(own):.1f}" for own in scores.values()]
        shares = [fmean(scores[game][seed] / most for game, most in GAMES.items()) for seed in range(3)]
        assert last[agent] == f"{fmean(shares):.3f} ± {stdev(shares):.3f}"
    openings = {line["actions"][0] for line in episodes if (line["condition"], line["game"]) == ("curious", "ludicorp")}
    assert len(openings) > 1
    latex = (folder / "run/tables/scores.tex").read_text(encoding="utf-8")
    assert "game & curious & explorer" in latex and "advantages: chooses among the valid actions" in latex


def test_the_modeller_fits_their_own_task_to_a_spreadsheet(cli, tmp_path):
    shutil.copytree(EXAMPLES / "modeller", tmp_path, dirs_exist_ok=True)
    assert "is sound" in cli("check", "forgetting.yaml").out
    small = ["study.sample=20", "study.evaluations=12", "study.participants=100"]
    assert cli("run", "forgetting.yaml", *small, "--workers", 1, "--out", "run").status == 0
    fit = {(row["measure"], row["cell"]): row for row in rows(tmp_path / "run/fit.csv")}
    assert float(fit["recall", "delay=3"]["human"]) == pytest.approx(11 / 12)
    assert float(fit["time", "delay=3"]["human"]) < 1.3  # The answer of 9.48 s would make it 1.9.
    assert all(abs(float(row["model"]) - float(row["human"])) < 0.25 for row in fit.values())
    assert "Share recalled" in (tmp_path / "run/figures/recall.svg").read_text()
