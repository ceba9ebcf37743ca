about: >-
  SceneIT and its ablations on the hard level of TextWorld Commonsense, with pictures of 64 pixels. It needs
  `cogagent data twc mulberry`. If no generator is cached or named, one is trained first. For objects that training
  never met, give `world.test=unseen`.

seeds: 3
study: {kind: held-out}
world: {kind: twc, level: hard}
policy: {kind: sceneit}
budget: {train: 100, test: 15}
loop: {checkpoint_seconds: 120}

conditions:
  text:
  text-large: {policy: {text: large}}
  retrieved: {policy: {pictures: {album: mulberry, source: retrieved}}}
  retrieved-tuned: {policy: {pictures: {album: mulberry, source: retrieved, tuned: true}, training: {rollout: 50}}}
  imagined: {policy: {pictures: {album: mulberry, source: imagined}}}
  imagined-tuned: {policy: {pictures: {album: mulberry, source: imagined, tuned: true}}}
  random-pictures: {policy: {pictures: {album: mulberry, source: retrieved, shuffled: true}}}
  random-phrases: {policy: {pictures: {album: mulberry, source: imagined, tuned: true, shuffled: true}}}
  random: {policy: random, budget: {train: 0}}
