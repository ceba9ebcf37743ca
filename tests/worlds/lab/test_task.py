import json
from collections import Counter
from textwrap import dedent, indent

import pytest

from cogagent.errors import InputError
from cogagent.experiments.config import Config
from cogagent.loop import Loop
from cogagent.skills import Skill


@pytest.fixture
def task(tmp_path):
    def task(settings):
        path = tmp_path / "task.yaml"
        path.write_text("study: participants\nworld:\n  kind: task\n" + indent(dedent(settings).lstrip("\n"), "  "))
        config = Config(path)
        with config.locating("default"):
            return config.conditions[0].world.build()

    return task


def session(world, respond=lambda seen: Skill("wait"), seed=0):
    """The cues and rewards of each step."""
    seen, steps = world.reset(seed), []
    while True:
        outcome = world.step(respond(seen))
        assert outcome.success
        steps.append((seen.time, seen.cues, outcome.reward))
        seen = outcome.observation
        if outcome.terminated:
            return steps


def test_screens_follow_the_clock_and_feedback_follows_the_response(task):
    world = task("""
        trials: [{word: cat, answer: k, gap: 0.5}, {word: blick, answer: d, gap: 1}]
        screens:
          - {show: {cross: yes}, duration: $gap}
          - {show: {word: $word}, duration: 2, until: response}
          - {when: correct, show: {took: $rt}, duration: 1, reward: 10 - $rt}
          - {when: wrong, show: {was: $answer}, duration: 3}
    """)
    steps = session(
        world, lambda seen: Skill("press", ("k", seen.time + 0.25)) if "word=cat" in seen.cues else Skill("wait")
    )
    assert steps == [
        (0, ("cross=yes",), 0),
        (0.5, ("word=cat",), 9.75),
        (0.75, ("took=0.25",), 0),
        (1.75, ("cross=yes",), 0),
        (2.75, ("word=blick",), 0),
        (4.75, ("was=d",), 0),
    ]
    assert [(trial["response"], trial["rt"], trial["correct"]) for trial in world.trials] == [
        ("k", 0.25, 1),
        (None, None, 0),
    ]


def test_an_impossible_skill_fails_and_changes_nothing(task):
    world = task("        screens: [{show: {a: 1}, duration: 2}]")
    world.reset(0)
    assert world.step(Skill("wait", (1,))).observation.time == 1
    for skill in (
        Skill("press", ("k", 0.5)),
        Skill("press", ("k", 9)),
        Skill("dig"),
        Skill("press"),
        Skill("wait", ("x",)),
    ):
        outcome = world.step(skill)
        assert (outcome.success, outcome.observation.time) == (False, 1)
    assert world.step(Skill("wait", (9,))).terminated
    assert world.trials[0]["response"] is None


def test_each_pass_is_a_new_order_of_all_the_crossed_trials(task):
    world = task("""
        trials: {columns: [n], rows: [1, 2, 3]}
        factors: {side: [left, right]}
        draw: {coin: {heads: 0.8, tails: 0.2}}
        blocks: 20
        repeats: 10
        shuffle: yes
        screens: [{duration: 1}]
    """)
    session(world)
    trials = world.trials
    passes = [tuple((trial["n"], trial["side"]) for trial in trials[start : start + 6]) for start in range(0, 1200, 6)]
    assert all(len(set(each)) == 6 for each in passes)
    assert len(set(passes)) > 150
    assert Counter(trial["block"] for trial in trials) == dict.fromkeys(range(1, 21), 60)
    assert sum(trial["coin"] == "heads" for trial in trials) / 1200 == pytest.approx(0.8, abs=0.04)
    session(world)
    assert world.trials == trials
    session(world, seed=1)
    assert world.trials != trials


def test_phases_have_their_own_trials_and_lists_are_scored_by_position(task):
    world = task("""
        phases:
          study: {factors: {word: [a, b]}, screens: [{show: {word: $word}, duration: 1}]}
          test: {answer: [a, b, c]}
    """)
    session(world, lambda seen: Skill("wait") if seen.cues else Skill("finish", ("a", "c", "c", 4)))
    columns = world.record()["trials"]
    assert columns["phase"] == ["study", "study", "test"]
    assert [columns[name][2] for name in ("response", "rt", "correct", "length")] == ["a c c", 2, 0, 3]
    assert [columns[f"correct_{place}"][2] for place in (1, 2, 3)] == [1, 0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "word,time\nno,1.5\n007,2\n",
        "\ufeffMy list\r\n\r\nWord;Time\r\nno;1,5\r\n;\r\n007;2\r\n",
        '"","word","time"\n"1","no",1.5\n"2","007",2\n',
    ],
)
def test_trials_come_from_a_csv_file_as_people_save_it(task, tmp_path, text):
    (tmp_path / "list.csv").write_text(text, newline="")
    world = task("        trials: list.csv\n        screens: [{show: {word: $word}, duration: $time}]")
    assert session(world) == [(0, ("word=no",), 0), (1.5, ("word=007",), 0)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("factors: {word: [a]}\n        screens: [{show: {a: $wrod}}]", "line 5.*did you mean 'word'"),
        ("screens: [{show: {a: $rt}}]", "line 4.*not a column at this point"),
        ("screens: [{duration: soon}]", "line 4.*must be a number"),
        ("screens: [{duration: -1}]", "line 4"),
        ("trials: [{rt: 1}]", "already has a column named 'rt'"),
        ("trials: absent.csv", "line 4.*no file"),
        ("draw: {coin: {a: 0.5, b: 0.2}}", "add up to 0.7"),
        ("blocks: 1000000000", "trials in a phase at most"),
        ("blocks: 2\n        phases: {a: {}}", "belongs inside each phase"),
    ],
)
def test_a_mistake_in_a_task_has_its_line(task, settings, message):
    with pytest.raises(InputError, match=message):
        task(f"        {settings}")


def test_each_strategy_solves_the_sticks_problems_that_it_solves_in_lisp(data):
    problems = json.loads((data / "actr/sticks.json").read_text())["problems"]
    for strategy in ("over", "under"):
        (condition,) = Config(
            "actr-sticks", {f"policy.rules.force-{strategy}.utility": 1000, "policy.parameters.alpha": 0}
        ).conditions
        (line,) = Loop([condition.world.build()], condition.policy.build(), episodes=1)
        assert line["trials"]["target"] == [problem["goal"] for problem in problems]
        assert line["trials"]["solved"] == [1] * 15
        assert line["trials"]["overshoot"] == [int(strategy == "over")] * 15
        straight = [moves <= 4 for moves in line["trials"]["moves"]]
        assert straight == [problem[strategy]["solves"] for problem in problems]


@pytest.mark.parametrize(
    "rows",
    [
        "word,gap,answer\ncat,1,k\ndog,2,d\nTotal,3,\n",
        "word,gap\ncat,1\ndog,2\nTOTAL,3\n",
        "word;gap\ncat;1\ndog;2\nMean;1,5\nSD;0,7\n",
        "item,word\n1,cat\n2,dog\nGrand Total,2\n",
        "word,gap\ncat,1\ndog,2\n,3\n",
        "word,gap,answer\ncat,1,k\ndog,2,d\nChecked in May,,\n",
        "\n\nword,gap\n,(s)\ncat,1\ndog,2\n",
    ],
)
def test_a_row_of_totals_notes_or_units_is_not_a_trial(task, tmp_path, rows):
    (tmp_path / "trials.csv").write_text(rows)
    with pytest.raises(InputError, match=r"trials\.csv, line 4: this row looks like a total"):
        task("trials: trials.csv")


@pytest.mark.parametrize(
    "top",
    [
        "Stimulus,Values,\nword,gap,answer",
        "Stimulus,,Response\nword,gap,answer",
        ",Values,Keys\nword,gap,answer",
        "Stimulus,Timing,Response\nword,gap,answer",
        "word,gap,answer\nWord shown,Seconds before it,Right key",
    ],
)
def test_a_header_of_two_rows_is_refused(task, tmp_path, top):
    (tmp_path / "trials.csv").write_text(f"{top}\ncat,1,k\ndog,2,d\n")
    with pytest.raises(InputError, match=r"trials\.csv, line [12]: .*if the header takes two rows"):
        task("trials: trials.csv")


@pytest.mark.parametrize("top", ["Stimulus,Values,\nword,kind,answer", "word,kind,answer\n(text),(level),[key]"])
def test_a_header_of_two_rows_is_refused_over_words_alone(task, tmp_path, top):
    (tmp_path / "trials.csv").write_text(f"{top}\ncat,pet,k\nfox,wild,d\n")
    with pytest.raises(InputError, match="if the header takes two rows"):
        task("trials: trials.csv")


@pytest.mark.parametrize(
    "rows",
    [
        "word,gap\ncat,NA\ndog,2\nfox,3\n",
        "word,gap,answer\ncat,none,k\ndog,2,k\nfox,3,d\n",
        "word,gap,\ncat,1,checked\ndog,2,\n",
        "word\ncat\ndog\ntotal\n",
        "word,length_\ncat,3\nmean,4\nhorse,5\n",
        "word,gap\ncat,1\ndog,1\nmean,1\n",
        "word,gap\ncat,1\ndog,2\n,2\n",
    ],
)
def test_a_stimulus_may_be_the_word_total_or_nothing(task, tmp_path, rows):
    (tmp_path / "trials.csv").write_text(rows)
    world = task("trials: trials.csv\nscreens: [{duration: 1}]")
    session(world)
    assert [trial["word"] or "" for trial in world.trials] == [row.split(",")[0] for row in rows.split()[1:]]
