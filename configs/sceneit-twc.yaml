about: >-
  SceneIT and its ablations on the hard level of TextWorld Commonsense, with pictures of 64 pixels. It needs
  `cogagent data twc mulberry`. If no generator is cached or named, one is trained first. For objects that training
  never met, give `world.test=unseen`.

seeds: 3
study: {kind: held-out}
world: {kind: twc, level: hard}
policy: {kind: sceneit, pictures: {album: mulberry}, priors: general}
budget: {train: 100, test: 10}
loop: {checkpoint_seconds: 120}

conditions:
  text: {policy: {pictures: {source: none}}}
  text-large: {policy: {pictures: {source: none}, text: large}}
  retrieved: {policy: {pictures: {source: retrieved}}}
  retrieved-tuned: {policy: {pictures: {source: retrieved, tuned: true}, training: {rollout: 50}}}
  imagined: {policy: {pictures: {source: imagined}}}
  imagined-tuned: {policy: {pictures: {source: imagined, tuned: true}}}
  random-pictures: {policy: {pictures: {source: retrieved, shuffled: true}}}
  random-phrases: {policy: {pictures: {source: imagined, tuned: true, shuffled: true}}}
  random: {policy: random, budget: {train: 0}}
