about: >-
  Learn the maze in the embedded world, then play new courses in your MineRL. Name MineRL 0.4.4's Python in
  COGAGENT_MINERL_PYTHON. With world.stand_in=true, MineRL drives a model of the game instead of its Minecraft.

study: {kind: practice, episodes: 30}  # none with memory.load
train_world: {kind: minecraft-maze, sections: 20, width: 5}
world: {kind: minecraft-minerl, stand_in: false, courses: 3, sections: 20, width: 5}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}
