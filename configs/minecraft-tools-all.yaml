about: >-
  Find the fastest tool for each of 479 blocks, primed by the wiki and by earlier blocks. `frequency` tries the tools
  that were right most often; `wiki` and `experience` use the words of the block's name; `agent` adds the two.
  It needs `cogagent data minecraft-wiki`.

seeds: 20
world: {kind: minecraft-tools, tries: 50, shuffle: true}
policy: {kind: bandit, selector: thrifty}

conditions:
  unprimed:
  frequency:
    policy: {relation: tool, percept: false}
  wiki:
    policy: {consult: wiki}
    memory:
      read: &wiki
        source: minecraft-wiki
        relation: wiki
        items: [hoe, axe, shears, pickaxe, shovel]
        titles: true
  experience:
    policy: {relation: tool}
    memory: {relations: {tool: {al: 0.3}}}
  agent:
    policy: {relation: tool, consult: wiki}
    memory: {read: *wiki, relations: {tool: {al: 0.3}}}
