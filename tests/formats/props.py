"""What the stored files were made with. Stored runs name these, so they must not change."""

import zlib

import numpy as np
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import GPT2Config, GPT2Model, PreTrainedTokenizerFast

import cogagent
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.neural.pictures.album import Album
from cogagent.quests.recipes.corpus import build_corpus
from cogagent.registry import find
from cogagent.skills import Skill
from cogagent.worlds import Observation, Outcome
from cogagent.worlds.text.game import TextGame, scored

SHAPED = {"valid_actions": "offered", "shape": {"word": 2, "high": 3, "low": 2, "node": 2}, "device": "cpu"}
NETWORKS = {"shakg": SHAPED, "drrn": SHAPED, "tdqn": SHAPED, "sceneit": {"hidden": 2, "device": "cpu"}}
FOODS = ("onion", "carrot", "steak", "rice", "leek")
STAMP = {"seed": 0}


class Cupboard(TextGame):
    """Four turns, in each of which opening the box is rewarded."""

    privileges = frozenset({"describe"})

    def reset(self, seed):
        self.turns = self.score = 0
        return self.observe()

    def observe(self):
        skills = (Skill("open OBJ", ("box",)), Skill("jump"))
        return Observation(("box",), skills, self.turns, "A box is here.", {"score": self.score})

    def describe(self):
        return "Cupboard\nA box is here.", "You are carrying a key."

    def step(self, skill):
        reward = float(skill.args == ("box",))
        self.turns, self.score = self.turns + 1, self.score + reward
        return Outcome(self.observe(), reward, True, 1.0, self.turns == 4)

    def record(self):
        return {"game": "cupboard"} | scored(self.score, 4)


class Talker:
    """An agent that gives the ``answers``, and is killed when they run out."""

    answers = iter(())

    def act(self, obs, reward, done, infos):
        if (answer := next(Talker.answers, None)) is None:
            raise KeyboardInterrupt
        return answer


class Meanings:
    """A sentence encoder of four numbers."""

    model = setting = "toy"
    size = 4

    def vectors(self, phrases):
        rows = np.array([list(zlib.crc32(phrase.encode()).to_bytes(4)) for phrase in phrases], np.float32) - 127.5
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


cogagent.register("world", "formats-cupboard", Cupboard)
cogagent.register("policy", "formats-talker", Talker)


def network_policy(kind, **settings):
    memory = {"memory": AssociativeMemory()} if kind in ("shakg", "sceneit") else {}
    return find("policy", kind)(rng=np.random.default_rng(0), **memory, **NETWORKS[kind], **settings)


def play(policy):
    (line,) = Loop([Cupboard()], policy, episodes=1, learning=False)
    return line


def corpus():
    return build_corpus([FOODS[:2], FOODS[1:3], FOODS[2:]])


def album():
    return Album(["a", "b"], ["mop", "pot"], np.arange(2 * 32 * 32 * 3).astype(np.uint8).reshape(2, 32, 32, 3), [])


def save_gpt2(folder):
    """A GPT-2 of one narrow layer that reads single bytes."""
    vocabulary = {letter: code for code, letter in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"vocab_size": 256, "n_positions": 512, "n_embd": 4, "n_layer": 1, "n_head": 1}
    GPT2Model(GPT2Config(**shape, bos_token_id=0, eos_token_id=0)).save_pretrained(folder)
