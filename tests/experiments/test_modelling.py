"""The ready models against Lisp ACT-R and people, and fits and sweeps on a task whose answer is known."""

import csv
import json
import math
from statistics import fmean, stdev

import pytest

import cogagent
from cogagent.cli import main
from cogagent.errors import InputError
from cogagent.experiments.config import Config

RECALL = {
    "world": {
        "kind": "task",
        "factors": {"word": ["weak", "strong"]},
        "answer": "$word",
        "screens": [{"show": {"word": "$word"}}],
    },
    "policy": {
        "kind": "rules",
        "parameters": {"rt": -9},
        "facts": {"weak": {"rows": [{"word": "weak"}], "base": 0}, "strong": {"rows": [{"word": "strong"}], "base": 1}},
        "rules": {
            "read": {"if": {"screen": "new"}, "then": {"look": "word"}},
            "recall": {"if": {"visual": {"word": "$word"}}, "then": {"retrieve": {"word": "$word"}}},
            "answer": {"if": {"retrieval": {"word": "$word"}}, "then": {"press": "$word"}},
        },
    },
}


def true_time(base, lf, press=0.21):
    return 0.235 + press + lf * math.exp(-base)


TIME = {"mean": "rt", "by": "word", "human": {"weak": true_time(0, 0.7, 0.3), "strong": true_time(1, 0.7, 0.3)}}


@pytest.fixture
def run(tmp_path):
    def run(config, overrides=None, workers=1):
        out = tmp_path / f"run-{len(list(tmp_path.glob('run-*')))}"
        return cogagent.run(config, overrides, out=out, workers=workers, progress=False)

    return run


def metrics(result):
    return {name: estimate["mean"] for name, estimate in result.summary["conditions"]["default"].items()}


def table(result, name):
    with (result.folder / name).open() as file:
        return list(csv.DictReader(file))


def column(result, name, file="fit.csv"):
    return [float(row[name]) for row in table(result, file)]


def oracle(data, name):
    return json.loads((data / f"actr/{name}.json").read_text())


def test_fan_gives_lisps_times(run, data):
    result, lisp = run("actr-fan"), oracle(data, "fan")
    assert list(table(result, "fit.csv")[0]) == ["measure", "cell", "model", "low", "high", "human"]
    assert column(result, "model") == pytest.approx(lisp["lisp_run"]["v"], abs=0.001)
    assert column(result, "human") == lisp["human"]
    assert "activation 0.907 = base" in (result.folder / "trace.txt").read_text()


def test_grouped_recall_has_lisps_shares(run, data):
    result, lisp = run("actr-grouped"), oracle(data, "grouped")["lisp_run"]
    perfect, length, *positions = column(result, "model")
    assert [perfect, *positions] == pytest.approx([lisp["perfect"], *lisp["correct_by_position"]], abs=0.04)
    assert length == pytest.approx(lisp["mean_length"], abs=0.15)


def test_paired_associates_fit_people_and_the_tables_agree(run, data):
    result, human = run("actr-paired"), oracle(data, "paired")["human"]
    assert metrics(result)["latency_rmse"] <= 0.11
    assert metrics(result)["accuracy_rmse"] <= 0.05
    assert column(result, "human") == human["latency"] + human["accuracy"]
    trials, rows = table(result, "trials.csv"), table(result, "fit.csv")
    assert len({(trial["participant"], trial["trial"]) for trial in trials}) == len(trials) == 160_000
    second = [int(trial["correct"]) for trial in trials if trial["block"] == "2"]
    people = [fmean(second[start : start + 20]) for start in range(0, 20_000, 20)]
    assert (rows[9]["measure"], rows[9]["cell"]) == ("accuracy", "block=2")
    expected = fmean(people), fmean(people) + 1.9623 * stdev(people) / 1000**0.5
    assert (float(rows[9]["model"]), float(rows[9]["high"])) == pytest.approx(expected, abs=1e-5)
    assert (result.folder / "figures/latency.svg").exists()


@pytest.mark.parametrize(
    ("name", "overrides", "metric", "low", "high"),
    [
        ("zbrodoff", {"study.participants": 40}, "rmse", 0, 0.2),
        ("siegler", {}, "rmse", 0, 0.066),
        ("choice", {"study.participants": 1000}, "rmse", 0, 0.025),
        ("sticks", {}, "r", 0.74, 1),
    ],
)
def test_ready_models_fit_people(run, data, name, overrides, metric, low, high):
    result, human = run(f"actr-{name}", overrides), oracle(data, name)["human"]
    assert low <= metrics(result)[metric] <= high
    human = (
        human["control"]
        if name == "zbrodoff"
        else [share for row in human for share in row]
        if name == "siegler"
        else human
    )
    assert column(result, "human") == human


def test_compilation_speeds_up_following_instructions(run):
    with_it, without = (
        run("actr-paired-compiled", {"study.participants": 30, "policy.parameters.epl": epl}) for epl in (True, False)
    )
    assert column(with_it, "model")[7] < column(without, "model")[7] - 0.25
    assert column(with_it, "model")[15] > 0.9


@pytest.mark.parametrize("name", ["fan", "paired", "paired-compiled", "zbrodoff", "siegler", "choice", "sticks"])
def test_each_ready_fit_frees_three_parameters_on_its_models_task_and_data(run, name):
    (plain,), (fit,) = Config(f"actr-{name}").conditions, Config(f"actr-{name}-fit").conditions
    assert fit.plain["world"] == plain.plain["world"]
    measures = [condition.plain["study"]["measures"].values() for condition in (plain, fit)]
    assert [measure["human"] for measure in measures[0]] == [measure["human"] for measure in measures[1]]
    assert len(fit.plain["study"]["free"]) <= 3


def test_the_fan_fit_beats_lisps(run):
    assert metrics(run("actr-fan-fit"))["rmse"] <= 0.045


@pytest.mark.parametrize(
    ("name", "fitted", "participants", "bounds"),
    [
        (
            "paired",
            {"rt": -1.19, "lf": 0.774, "ans": 0.381},
            400,
            {"latency_rmse": (0, 0.0495), "accuracy_rmse": (0, 0.023)},
        ),
        ("zbrodoff", {"rt": 0.808, "speech-time": 0.43, "press-time": 0.31}, 100, {"rmse": (0, 0.071)}),
        ("siegler", {"rt": -0.088, "ans": 0.477, "mp": 4.12}, 2000, {"rmse": (0, 0.04)}),
        ("sticks", {"ans": 0.168, "mp": 2.4}, 500, {"r": (0.85, 1)}),
    ],
)
def test_the_changed_models_fit_as_the_docs_say(run, name, fitted, participants, bounds):
    plain = Config(f"actr-{name}-fit").conditions[0].plain
    study = {"kind": "participants", "participants": participants, "measures": plain["study"]["measures"]}
    found = metrics(
        run({"study": study, "world": plain["world"], "policy": plain["policy"]}, {"policy.parameters": fitted})
    )
    assert all(low <= found[metric] <= high for metric, (low, high) in bounds.items()), found


def test_a_fit_recovers_known_parameters(run):
    study = {
        "kind": "fit",
        "free": {"lf": [0.05, 3], "press_time": [0, 1]},
        "measures": {"time": TIME},
        "sample": 1,
        "participants": 1,
    }
    found = metrics(run({**RECALL, "study": study}))
    assert (found["lf"], found["press_time"], found["rmse"]) == pytest.approx((0.7, 0.3, 0), abs=0.005)


def test_a_search_shares_its_random_numbers_and_the_fit_is_reported_on_others(run):
    noisy = {
        "policy.parameters.ans": 0.3,
        "policy.parameters.lf": 0.7,
        "study.measures.time.by": [],
        "study.measures.time.human": 1,
    }
    study = {"kind": "fit", "free": {"press-time": [0, 1]}, "measures": {"time": TIME}, "sample": 5, "participants": 5}
    result = run({**RECALL, "study": study}, noisy)
    searched = [(row["values"]["press-time"], math.sqrt(row["error"])) for row in result.table("search")]
    best = metrics(result)["press-time"]
    assert [error for _, error in searched] == pytest.approx([abs(value - best) for value, _ in searched], abs=0.002)
    assert metrics(result)["rmse"] > 0.01


def test_each_participant_can_have_their_own_fit(run, tmp_path):
    truths = {"ann": 0.4, "bo": 1.1}
    rows = [
        f"{who},{word},{true_time(base, lf)}"
        for who, lf in truths.items()
        for base, word in enumerate(("weak", "strong"))
    ]
    (tmp_path / "people.csv").write_text("\n".join(["participant,word,rt", *rows]))
    study = {"kind": "fit", "free": {"lf": [0.1, 2]}, "measures": {"time": TIME}, "sample": 1, "participants": 1}
    result = run({**RECALL, "study": study | {"data": str(tmp_path / "people.csv"), "each": "participant"}})
    assert {row["participant"]: float(row["lf"]) for row in table(result, "parameters.csv")} == pytest.approx(
        truths, abs=0.005
    )
    assert table(result, "fit.csv")[2]["cell"] == "participant=bo word=weak"


@pytest.mark.parametrize(("by", "cell"), [([], "Word=weak all"), ("word", "word=weak")])
def test_a_fit_to_each_level_of_a_tasks_column_measures_the_model_at_that_level(run, tmp_path, by, cell):
    (tmp_path / "people.csv").write_text(f"word,rt\nweak,{true_time(0, 0.4)}\nstrong,{true_time(1, 1.1)}\n")
    study = {"kind": "fit", "free": {"lf": [0.1, 2]}, "sample": 1, "participants": 1, "each": "Word"}
    study |= {"data": str(tmp_path / "people.csv"), "measures": {"time": {"mean": "rt", "by": by}}}
    result = run({**RECALL, "study": study})
    assert column(result, "lf", "parameters.csv") == pytest.approx([0.4, 1.1], abs=0.005)
    assert table(result, "fit.csv")[0]["cell"] == cell
    assert [trial["word"] for trial in table(result, "trials.csv")] == ["weak", "strong"]


def test_a_tasks_own_column_may_be_named_condition(run):
    measures = {"time": {"mean": "rt", "by": "condition", "where": {"correct": "yes"}}}
    config = {**RECALL, "study": {"kind": "participants", "participants": 1, "measures": measures}}
    overrides = {"world.factors.condition": ["easy", "hard"]}
    alone = run(config, overrides)
    assert column(alone, "model") == pytest.approx([(true_time(0, 1) + true_time(1, 1)) / 2] * 2, abs=0.001)
    assert "hard" in (alone.folder / "figures/time.svg").read_text()
    both = run({**config, "conditions": {"young": {}, "old": {"policy": {"parameters": {"lf": 2}}}}}, overrides)
    pairs = [(row["condition"], row["study_condition"]) for row in table(both, "measures.csv")]
    assert pairs == [("young", "easy"), ("young", "hard"), ("old", "easy"), ("old", "hard")]
    assert "hard" in (both.folder / "figures/time-old.svg").read_text()


def test_a_proportions_interval_stays_between_0_and_1(run):
    rows = table(run("actr-paired", {"study.participants": 3}), "fit.csv")[8:]
    assert max(float(row["high"]) for row in rows if float(row["model"]) < 1) == 1


def test_a_runs_own_trials_fit_it_exactly_as_human_data(run):
    first = run("actr-paired", {"study.participants": 20})
    again = run("actr-paired", {"study.participants": 20, "study.data": str(first.folder / "trials.csv")})
    assert (metrics(again)["latency_rmse"], metrics(again)["accuracy_rmse"]) == pytest.approx((0, 0), abs=1e-9)
    assert column(again, "human_high", "measures.csv") == column(again, "high", "measures.csv")


def test_a_sweep_runs_every_point_and_reports_the_best(run):
    grid = {"lf": [0.4, 0.7, 1], "policy.parameters.press-time": [0.2, 0.3]}
    result = run({**RECALL, "study": {"kind": "sweep", "grid": grid, "measures": {"time": TIME}, "participants": 1}})
    expected = [true_time(base, lf, press) for lf in grid["lf"] for press in (0.2, 0.3) for base in (0, 1)]
    assert column(result, "model", "measures.csv") == pytest.approx(expected, abs=0.001)
    assert len(table(result, "sweep.csv")) == 6
    assert (metrics(result)["lf"], metrics(result)["policy.parameters.press-time"]) == (0.7, 0.3)


def test_the_threshold_rt_is_never_mixed_up_with_the_response_time_rt(run):
    study = {"kind": "sweep", "grid": {"rt": [-9, -8]}, "participants": 1, "trials": True}
    trials = table(run({**RECALL, "study": study | {"measures": {"time": TIME}}}), "trials.csv")
    assert [(trial["varied_rt"], trial["rt"]) for trial in trials[::2]] == [("-9", "1.445"), ("-8", "1.445")]
    with pytest.raises(InputError, match=r"such as policy\.parameters\.rt"):
        run({**RECALL, "study": study | {"measures": {"rt": {"mean": "rt"}}}})


def test_workers_change_no_result_and_seeds_give_intervals(run):
    overrides = {"study.participants": 260, "seeds": 2}
    alone, shared = run("actr-siegler", overrides), run("actr-siegler", overrides, workers=2)
    for name in ("trials.csv", "fit.csv", "trace.txt"):
        assert (alone.folder / name).read_bytes() == (shared.folder / name).read_bytes()
    rmse = alone.summary["conditions"]["default"]["rmse"]
    errors = [(model - human) ** 2 for model, human in zip(column(alone, "model"), column(alone, "human"), strict=True)]
    assert rmse["low"] < rmse["mean"] == pytest.approx(math.sqrt(fmean(errors)), abs=1e-5)
    assert len({trial["participant"] for trial in table(alone, "trials.csv")}) == 520


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"study.free": {"lff": [0, 1]}}, "did you mean 'lf'"),
        ({"study.free": {"ans": [-1, 1]}}, "ans cannot be varied so"),
        ({"study.free": {"alpha": [0, 1]}}, "alpha has no effect"),
        ({"study.free": {"lf": [2, 1]}}, "low below high"),
        ({"study.measures.time.mean": "rtt"}, "did you mean 'rt'"),
        ({"study.measures.time.mean": "word"}, "has no mean"),
        ({"study.measures.time.human": [1, 2, 3]}, "3 entries, but word has 2"),
        ({"study.measures.time.human.waek": 1}, "did you mean 'word=weak'"),
        ({"study.measures.time.human": None}, "nothing to fit to"),
        ({"study.free": {"seed": [0, 9]}}, "only settings of the world, the policy"),
        ({"study.measures.time.where": {"word": "waek"}}, "no trial of the task has these values"),
        ({"study.measures.time.where": {"rt": "under 2"}}, "rt is a number, never 'under 2'; a range is"),
        ({"study.measures.time.where": {"correct": "right"}}, "correct is 1 or 0"),
        ({"world.factors.model": ["a"], "study.measures.time.by": "model"}, "has a column 'model' of its own"),
        ({"policy.rules.recall.then.retrieve.word": "=word"}, r"rule 'recall': a variable is written \$word"),
        ({"policy.rules.answer.then.press": "=word"}, r"rule 'answer': a variable is written \$word"),
        ({"budget.train": 5}, "set study.participants"),
    ],
)
def test_a_mistake_in_a_study_is_named(run, overrides, message):
    with pytest.raises(InputError, match=message):
        run(
            {**RECALL, "study": {"kind": "fit", "free": {"lf": [0.1, 2]}, "measures": {"time": TIME}, "sample": 1}},
            overrides,
        )


@pytest.mark.parametrize(("steps", "whole"), [(1, 1), (6, 3), (7, 3), (601, 300), (10_000, 400)])
def test_a_budget_of_steps_runs_the_whole_participants_that_fit(run, steps, whole):
    result = run({**RECALL, "study": {"kind": "participants", "participants": 400}}, {"budget.steps": steps})
    assert (len(result.episodes), len(result.table("trials")), result.summary["steps"]) == (whole, 2 * whole, 2 * whole)


def test_a_budget_of_steps_holds_for_each_run_of_a_fit(run):
    study = {"kind": "fit", "free": {"lf": [0.1, 2]}, "measures": {"time": TIME}, "evaluations": 3}
    assert run({**RECALL, "study": study}, {"budget.steps": 4}).summary["steps"] == (3 + 1) * 4


def test_the_trace_command_shows_a_runs_participant_and_explains_a_stall(run, capsys):
    third = table(run("actr-siegler", {"study.participants": 3}), "trials.csv")[12:]
    main(["trace", "actr-siegler", "--participant", "3", "--brief"])
    said = [line.split() for line in capsys.readouterr().out.splitlines() if " say " in line]
    assert [words[-1] for words in said] == [trial["response"] for trial in third]
    assert float(said[0][0]) == float(third[0]["rt"])
    with pytest.raises(SystemExit):
        main(["trace", "actr-count", "world.trials.0.end=nine", "--why", "stop", "--from", "0.1"])
    shown = capsys.readouterr()
    assert "goal has end: nine, but the rule needs $number ($number is two)" in shown.out
    assert "stalls" in shown.err
