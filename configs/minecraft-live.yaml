about: >-
  Learn on 30 courses in the embedded world, then play new ones in a running game. The server starts on
  loopback, and needs Node.js. `world.view=true` adds a 3D view in the browser.

study: {kind: practice, episodes: 30}  # none with memory.load
train_world: {kind: minecraft-maze, sections: 20, width: 5}
world: {kind: minecraft-live, courses: 3, sections: 20, width: 5, view: false}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}
