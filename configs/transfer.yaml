about: >-
  One memory, two worlds. SHA-KG digs through a generated TextWorld mine, `primed` with what a bandit learned about
  the same blocks in Minecraft, or `blank`. In `reverse-primed`, the Minecraft bandit starts from a memory that
  SHA-KG learned in the mine. Only the memory passes between them. Each seed has a mine of its own.

seeds: 5

study:
  kind: transfer
  unseen: false  # true gives Minecraft every block but the mine's
  source:
    world: {kind: minecraft-tools}
    policy: &bandit {kind: bandit, relation: tool}
world: {kind: text-mine, blocks: 16}
policy: &network {kind: shakg, relation: tool}
loop: {worlds: 32}
budget: {steps: 2048, test: 1}

conditions:
  primed:
  blank:
    study: {primed: false}
  reverse-primed: &reverse
    study: &from-mine
      source:
        world: {kind: text-mine, blocks: 16}
        policy: *network
        loop: {worlds: 32}
        budget: {steps: 4096}
    world: {kind: minecraft-tools}
    policy: *bandit
    loop: {worlds: 1}
    budget: {steps: null, test: null}
  reverse-blank:
    <<: *reverse
    study: {<<: *from-mine, primed: false}
