import pytest
from pytest import approx

from cogagent.errors import InputError
from cogagent.experiments.human import HumanData, People
from cogagent.experiments.measures import Measure

TIME = Measure(mean="rt", by="probe", where={"correct": 1})
CELLS = [("Target",), ("foil",)]
CLEAN = """\
participant,probe,rt,correct
1,target,1.0,1
1,target,2.0,1
1,target,9,0
1,foil,2.5,1
2,target,0.5,1
2,foil,,0
"""
FROM_R = """\
"","participant","probe","rt","correct"
"1",1,"target",1,TRUE
"2",1,"target",2,TRUE
"3",1,"target",9,FALSE
"4",1,"foil",2.5,TRUE
"5",2,"target",5e-01,TRUE
"6",2,"foil",NA,FALSE
"""
FROM_EXCEL = """\
\ufeffStudy 1;;;
;;;
Participant;Probe;RT;Correct
1;TARGET;1,0;1
1;Target ;2,0;1
1;target;9;0
1;Foil;2,5;1
2;target;0,5;1
2;foil;#N/A;0
;;;
""".replace("\n", "\r\n")
RENAMED = "subject,type,ms,correct,group\na,target,1500,1,x\na,foil,2500,1,x\nb,target,500,1,x\nc,target,7000,1,y\n"


@pytest.fixture
def means(tmp_path):
    def means(text, measure=TIME, cells=CELLS, **settings):
        (tmp_path / "people.csv").write_text(text, newline="")
        people = People(HumanData(file=tmp_path / "people.csv", **settings), {"time": measure})
        return {cell: estimate.mean for cell, estimate in people.estimates(None, "time", measure, cells).items()}

    return means


@pytest.mark.parametrize(
    "text", [CLEAN, FROM_R, FROM_EXCEL, "probe,time\ntarget,1\nfoil,2.5\n", "probe\trt\ntarget\t1\nfoil\t2.5\n"]
)
def test_trials_and_means_as_people_save_them_give_the_mean_of_participants_means(means, text):
    assert means(text) == {("Target",): 1.0, ("foil",): 2.5}


def test_columns_can_be_renamed_rescaled_and_selected(means):
    columns = {"participant": "Subject", "probe": "type", "rt": "ms"}
    assert means(RENAMED, columns=columns, scale={"rt": 0.001}, where={"group": "X"}) == {
        ("Target",): 1.0,
        ("foil",): 2.5,
    }


@pytest.mark.parametrize(
    ("where", "mean"),
    [
        ({"rt": "below 0.7"}, 0.25),
        ({"rt": ["at least 0.35", "<= 0.7"]}, 0.525),
        ({"rt": "> 0.35", "age": "!= adult"}, 0.7),
        ({"age": "<18"}, 0.425),
        ({"age": ["adult", "<18"]}, 1.05),
        ({"age": "= adult"}, 1.675),
    ],
)
def test_where_compares_people_in_the_models_units_as_it_does_the_model(means, where, mean):
    times, ages = [150, 350, 700, 3000], ["<18", "adult", "<18", "adult"]
    measure = Measure(mean="rt", where=where)
    assert measure.of({"rt": [*(time / 1000 for time in times), None], "age": [*ages, "adult"]}) == {(): approx(mean)}
    text = "age,rt\n" + "".join(f"{age.title()},{time}\n" for age, time in zip(ages, times, strict=True)) + "Adult,NA"
    assert means(text, measure, [()], scale={"rt": 0.001}) == {(): approx(mean)}
    assert means(text, Measure(mean="rt"), [()], scale={"rt": 0.001}, where=where) == {(): approx(mean)}


def test_a_level_may_start_with_not():
    measure = Measure(mean="rt", where={"item": "not studied"})
    assert measure.of({"item": ["not studied", "studied", "lure"], "rt": [1, 2, 4]}) == {(): 1}


def test_a_comparison_passes_over_no_mistake_in_silence(means):
    with pytest.raises(InputError, match="line 5: rt is 'slow'"):
        means(CLEAN.replace("2.5", "slow"), where={"rt": "below 3"})
    with pytest.raises(InputError, match=r"needs rt: below 3; if its times are milliseconds"):
        means("rt\n650\n720\n", Measure(mean="rt", where={"rt": "below 3"}), [()])


def test_shares_come_from_answers_or_from_a_table_of_shares(means):
    measure, cells = Measure(share="response", among=["Yes", 2, "other"]), [("Yes",), (2,), ("other",)]
    expected = dict(zip(cells, (0.5, 0.25, 0.25), strict=True))
    assert means("trial,response\n1,yes\n2,YES\n3,2\n4,dunno\n", measure, cells) == expected
    assert means("response,time\nyes,0.5\n2,0.25\nother,0.25\n", measure, cells) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("2.5", "slow"), "people.csv, line 5: rt is 'slow', which is not a number"),
        (CLEAN.replace("2.5", '"2,500"'), "line 5.*could be 2500 or 2.500"),
        (CLEAN.replace("1,foil", "1,"), "line 5: probe is missing"),
        (CLEAN.replace("1,foil", "1,fiol"), "people.csv.*did you mean 'probe=foil'"),
        (CLEAN.replace(",rt,", ",rtt,"), "no column 'rt'.*did you mean 'rtt'"),
        (CLEAN.replace("correct", "acc"), "no column 'correct'"),
        (CLEAN.replace("probe", "prob"), "line 1: the header has no column 'probe'"),
        (CLEAN.replace(",1\n", ",right\n").replace(",0\n", ",wrong\n"), "no row gives a value for time"),
        ("probe,rt\n", "no rows"),
        (CLEAN + "Total,,15,4\n", "line 8: this row looks like a total"),
        (CLEAN + "Mean,foil,2.5,1\n", "line 8: this row looks like a total"),
        (CLEAN.replace("2,target", "1 Average,target,4,1\n2,target"), "line 6: this row looks like a total"),
        ("participant,probe,time\na,foil,1\nMean,foil,1\na,target,2\n", "line 3: participant is 'Mean'"),
        (CLEAN.replace("1,foil", ",foil"), "line 5: participant is missing"),
        ("probe,rt\ntarget,650\nfoil,720\n", r"rt looks like milliseconds.*\{rt: 0.001\}"),
        ("probe,time\ntarget,650\nfoil,720\n", r"time looks like milliseconds.*\{time: 0.001\}"),
        ("probe,time,rt\ntarget,12.5,1\nfoil,15.1,2.5\n", "both 'time' and 'rt'"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(means, text, message):
    with pytest.raises(InputError, match=message):
        means(text)


@pytest.mark.parametrize("last", ["Total,7", "Average:,3.5", ",7"])
def test_a_total_does_not_join_a_measure_of_all_rows(means, last):
    with pytest.raises(InputError, match="line 4: this row looks like a total"):
        means(f"item,rt\ncat,3\ndog,4\n{last}\n", Measure(mean="rt"), [()])


def test_the_settings_that_the_refusals_ask_for_settle_them(means):
    both = "probe,time,rt\ntarget,500,1\nfoil,600,2.5\n"
    assert means(both, columns={"rt": "rt"}) == {("Target",): 1, ("foil",): 2.5}
    assert means(both, columns={"time": "time"}, scale={"time": 1}) == {("Target",): 500, ("foil",): 600}
    percent, accuracy = "probe,correct\ntarget,90\nfoil,75\n", Measure(mean="correct", by="probe")
    with pytest.raises(InputError, match=r"is 90 in one cell.*\{correct: 0.01\}"):
        means(percent, accuracy)
    assert means(percent, accuracy, scale={"correct": 0.01}) == {("Target",): 0.9, ("foil",): 0.75}
