"""A reader who tries every example of a page, in order, in one folder.

| On the page | What the reader does |
|---|---|
| A block whose first line is `# NAME.EXT` | Saves it, for a later command. YAML adds its sections to the file's |
| `python` | Runs it, in the page's one namespace |
| Other `yaml` | Validates it as a config, or as changes to the page's ``base`` |
| `sh` | Runs each `cogagent` line if the page is ``quick``. Otherwise parses it, and validates its config |
| `output` | Finds it in what the commands have printed |
| `json`, `toml` | Parses it |
| `cogagent ...` in the text, or in a `text` block | Validates a whole `run`, or looks up the command and its options |
"""

import csv
import json
import re
import shlex
import tomllib
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

from cogagent import data
from cogagent.commands.options import load_config
from cogagent.experiments.config import Config
from cogagent.files.yaml_file import read_yaml
from cogagent.registry import catalog
from tests.docs.pages import ROOT, tokens

PLACEHOLDER = re.compile(r"\b(?:NAME|FILE|FOLDER|DIR|RUN)\b|\bmy/")
"""A command that has one stands for the user's own files, so it can only be parsed."""


class Reader:
    def __init__(self, cli):
        self.cli, self.printed, self.names = cli, "", {"__name__": "__main__"}
        self.base, self.quick, self.smaller, self.not_run = {}, False, [], None
        self.unused = set()

    def read(self, page):
        for token in tokens(page):
            try:
                if token.type == "fence":
                    self.block(token.info, token.content)
                elif token.type == "code_inline":
                    self.mention(token.content)
            except Exception as error:
                error.add_note(f"in {page}, at:\n{token.content}")
                raise
        assert not self.unused, "no example uses these files"

    def block(self, language, text):
        self.unused = {name for name in self.unused if name not in text}
        if named := re.match(r"# (\w+\.\w+)\n", text):
            self.save(Path(named[1]), text[named.end() :])
        if language == "python":
            code = compile(text, "the example", "exec")
            if not (self.not_run and self.not_run in text):
                exec(code, self.names)
        elif not named:
            getattr(self, f"_{language}")(text)

    def save(self, path, text):
        if path.suffix == ".yaml" and path.exists():
            for key in re.findall(r"^(\w+):", text, re.M):
                path.write_text(re.sub(rf"^{key}:.*\n(?: .*\n)*", "", path.read_text("utf-8"), flags=re.M), "utf-8")
            text = path.read_text("utf-8") + text
        path.write_text(text, "utf-8")
        if path.suffix == ".yaml":
            self.unused.add(path.name)

    def mention(self, text):
        words = text.split()
        for word in words:
            assert not re.fullmatch(r"(benchmarks|tests|scripts|examples)/[a-z\d_/.-]*", word) or (ROOT / word).exists()
        if words[:1] != ["cogagent"]:
            return
        if re.match(r"cogagent (run|data) [a-z]", text):
            return self.rehearse(shlex.split(text)[1:])
        actions = takewhile(lambda word: re.fullmatch(r"[a-z][a-z-]*", word), words[1:3])
        usage = self.succeed(*actions, "--help")
        assert set(re.findall(r"--[\w-]+", text)) <= set(re.findall(r"--[\w-]+", usage))

    def succeed(self, *words):
        done = self.cli(*words)
        assert done.status == 0, f"cogagent {shlex.join(words)}\n{done.err}"
        return done.out

    def rehearse(self, words):
        """Goes as far as the command can without starting any work, or reaching any server."""
        with pytest.MonkeyPatch.context() as patch:
            if words[0] == "data":
                patch.setattr("cogagent.commands.data.main", lambda args: list(map(data.path_of, args.names)))
            elif words[0] in ("run", "trace", "play") and not PLACEHOLDER.search(" ".join(words)):
                stopped = "run" if words[0] == "play" else words[0]
                patch.setattr(f"cogagent.commands.{stopped}.main", lambda args: validate(load_config(args)))
            elif words[0] not in ("check", "list"):
                patch.setattr(import_module(catalog()["command"][words[0]]["target"]), "main", lambda args: None)
            return self.succeed(*words)

    def _sh(self, text):
        for line in re.split(r"\n|&&", text):
            line, _, into = line.partition(" > ")
            program, *words = shlex.split(line, comments=True) or [""]
            if program not in ("cogagent", "scripts/cogagent"):
                self.mention(line)
                continue
            smaller = self.smaller if words[0] == "run" else []
            out = self.succeed(*words, *smaller) if self.quick else self.rehearse(words)
            self.printed += out
            if into:
                Path(into.split()[0]).write_text(out, "utf-8")

    def _yaml(self, text):
        Path("example.yaml").write_text(text, "utf-8")
        validate(Config(self.base, read_yaml(Path("example.yaml")).data) if self.base else Config("example.yaml"))

    def _output(self, text):
        assert text in self.printed

    def _text(self, text):
        for synopsis in re.findall(r"^cogagent [a-z].*(?:\n +\[.*)*", text, re.M):
            self.mention(synopsis)

    def _csv(self, text):
        assert len({len(row) for row in csv.reader(text.splitlines())}) == 1

    _json, _toml = staticmethod(json.loads), staticmethod(tomllib.loads)


def validate(config):
    """A config is validated as it is made. Only a rule model is built too: others may load or train networks."""
    if all(condition.policy.kind == "rules" for condition in config.conditions):
        config.check()
