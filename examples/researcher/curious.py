"""A text-game agent in a package of its own. It imports nothing from cogagent."""

from collections import Counter
from random import Random


class Curious:
    """Takes the valid command that it has used least in this episode, or with chance ``epsilon`` any."""

    def __init__(self, epsilon=0.1):
        self.epsilon = epsilon

    def act(self, obs, reward, done, infos):
        # All its chance and all that it remembers come from infos, so a resumed run equals an unbroken one.
        random, used = Random(infos["seed"]), Counter(command for _, command in infos["history"])
        commands = infos["admissible_commands"]
        if random.random() < self.epsilon:
            return random.choice(commands)
        return min(commands, key=lambda command: (used[command], random.random()))
