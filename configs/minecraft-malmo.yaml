about: >-
  Learn the maze in the embedded world, then play new courses in your Malmo. Start Malmo 0.37 with
  `launchClient.sh -port 9000 -env`. With world.stand_in=true, Malmo's client plays on a model of the game instead.

study: {kind: practice, episodes: 30}  # none with memory.load
train_world: {kind: minecraft-maze, sections: 20, width: 5}
world: {kind: minecraft-malmo, host: 127.0.0.1, port: 9000, stand_in: false, courses: 3, sections: 20, width: 5}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}
