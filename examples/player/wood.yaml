about: Gather wood on a server of your own.

study: {kind: play}
policy: {kind: forager}
world:
  kind: minecraft-play
  host: localhost
  port: 25565
  allow: {dig: [wood, oak_leaves]}  # it breaks nothing else, and places nothing
  tasks:
    - gather 8 wood
