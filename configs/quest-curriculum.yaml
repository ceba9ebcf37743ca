about: >-
  The commonsense agent trains on 60 generated quests, with four ingredients in five rooms, and is tested on 30 whose
  recipes are new. The quests are made on first use.

seeds: 5
study: {kind: held-out}
world: {kind: quests}
policy: {kind: commonsense}
budget: {train: 120}

conditions:
  agent:
  random:
    policy: {kind: random}
    budget: {train: 0}
