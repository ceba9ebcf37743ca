"""SHA-KG's priors, for a policy that chooses among whole commands."""

import numpy as np
from numpy.typing import NDArray

from cogagent.policies.shakg.encoder import View
from cogagent.policies.shakg.priors import OPENING, POSSIBLE, Primer, cues_of, name_of
from cogagent.policies.shakg.senses import NOTHING


def command_priors(primer: Primer, world: int, view: View) -> NDArray[np.float32]:
    """Kinds × the commands on offer: the highest activation of each kind that primes a command.

    Every command on offer is known to be possible, and that activation falls as it does in SHA-KG: each time that the
    episode has tried the command in this scene.
    """
    rows, sight = primer.prime(world, view, ()), view.sight
    primed = rows[:, None, 1:4]
    fits = ((primed == np.array(sight.codes)) | (primed == NOTHING)).all(2)
    priors = np.zeros((len(OPENING), len(sight.codes)), np.float32)
    np.maximum.at(priors, rows[:, 0].astype(np.int64), fits * rows[:, 4:])
    done = primer.trails[world].done.get(cues_of(sight, view.score).scene, {})
    priors[POSSIBLE] = [1 / (1 + done.get(name_of(skill), 0)) for skill in sight.valid]
    return priors
