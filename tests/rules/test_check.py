import pytest

from cogagent.errors import InputError
from cogagent.experiments.config import Config
from cogagent.experiments.ready import ready_configs

WORLD = "{kind: task, screens: [{show: {word: cat}}]}"
MODEL = """\
parameters: {lf: 0.1}
facts:
  pairs: [{word: cat, digit: 1}]
goal: {step: start}
rules:
  read:
    if:
      goal: {step: start}
    then:
      goal: {step: recall}
      look: word
  recall:
    if:
      visual: {word: $word}
    then:
      retrieve: {word: $word}
  answer:
    if:
      retrieval: {digit: $digit}
    then:
      press: $digit
"""


@pytest.mark.parametrize("name", [name for name in ready_configs() if name.startswith("actr-") or "rules" in name])
def test_ready_models_have_no_findings(name):
    assert Config(name).check() == []


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (
            "press: $digit",
            "press: $digt",
            25,
            "rule 'answer': $digt is unbound, as no slot test gives it; did you mean '$digit'?",
        ),
        ("{digit: $digit}", "{digit: not $digit}", 23, "rule 'answer': $digit is unbound"),
        (
            "{digit: $digit}",
            "{digt: $digit}",
            23,
            "rule 'answer': unknown slot: no chunk in memory can have 'digt'; did you mean 'digit'?",
        ),
        ("retrieve: {word:", "retrieve: {wrod:", 20, "rule 'recall': unknown slot"),
        (
            "goal: {step: recall}",
            "goal: {setp: recall}",
            14,
            "rule 'read': unknown slot: nothing reads 'setp'; did you mean 'step'?",
        ),
        ("look: word", "look: words", 15, "no screen shows 'words'"),
        ("visual: {", "visul: {", 18, "rule 'recall': unknown buffer 'visul'; did you mean 'visual'?"),
        ("retrieve: {", "retrieval: {", 20, "did you mean 'retrieve'?"),
        ("retrieval: {digit: $digit}", "retrieval: [error, {digit: $digit}]", 23, "did you mean 'failed'?"),
        ("press: $digit", "press: $digit +", 25, "expected a number or $variable but found the end"),
        ("press: $digit", "press: __import__($digit)", 25, "unknown function"),
        ("press: $digit", "do: $digit", 25, "do has no meaning here"),
        ("press: $digit", "goal: {step: $digit}", 25, "to change goal, test it under 'if'"),
        ("{digit: $digit}", "{digit: [$digit, above average]}", 23, "write '= above average'"),
        ("    then:\n      press", "    than:\n      press", 24, "did you mean 'then'?"),
        ("lf: 0.1", "lff: 0.1", 5, "did you mean 'lf'?"),
        ("lf: 0.1", "ans: -1", 5, "greater than or equal to 0"),
        ("lf: 0.1", "mas: 2", 5, "nothing spreads"),
        ("lf: 0.1", "ga: 1", 5, "ga spreads nothing unless mas is set too"),
        ("[{word: cat, digit: 1}]", "{columns: [word, digit], rows: [[cat]]}", 7, "1 values, but there are 2 columns"),
    ],
)
def test_a_mistake_has_its_file_line_and_rule(write, old, new, line, message):
    with pytest.raises(InputError) as error:
        Config(write(MODEL.replace(old, new), WORLD)).check()
    assert f"model.yaml, line {line}:" in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lf: 0.1", "alpha: 0.1", "alpha has no effect: ul is off"),
        ("lf: 0.1", "ol: off", "ol has no effect: bll is not set"),
        ("lf: 0.1", "ul: on", "ul has no effect: neither a rule nor the task gives a reward"),
        ("lf: 0.1", "speech_time: 3e-1", "speech-time has no effect: no rule speaks"),
        ("rules:", "similarities: {pairs: [[cat, dog, -0.1]]}\nrules:", "similarities have no effect"),
        ("rules:", "constants: {limit: 3}\nrules:", "nothing uses $limit"),
        ("  answer:", "  answer:\n    reward: 1", "rule 'answer': its reward has no effect"),
        ("visual: {word: $word}", "visual: {word: $word}\n      imaginal: {}", "rule 'recall': it can never fire"),
        (
            "{step: start}\n    then",
            "{step: strat}\n    then",
            "nothing ever sets step to 'strat'; did you mean 'start'?",
        ),
    ],
)
def test_a_setting_with_no_effect_is_a_finding(write, old, new, message):
    assert Config(write(MODEL, WORLD)).check() == []
    (finding,) = Config(write(MODEL.replace(old, new), WORLD)).check()
    assert "model.yaml, line" in finding
    assert message in finding
