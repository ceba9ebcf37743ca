about: >-
  Do a list of tasks in a running game, learning and remembering on the way. With no host, it starts a server with
  natural terrain on loopback. It needs Node.js.

study: {kind: play}
policy: {kind: forager}

world:
  kind: minecraft-play
  tasks:
    - go_to: [~0, ~60]  # [x, z] or [x, y, z]; a tilde counts from where the player stands
    - {gather: dirt, count: 8}
    # - {follow: Alice, seconds: 60}

  # For your own server. `cogagent check-server HOST` tries it out first.
  # host: localhost
  # port: 25565
  # version: "1.21.4"  # by default, the server's own
  # username: cogagent
  # auth: offline  # or microsoft
  # allow: {dig: true, place: false}  # by default it changes nothing; dig may be a list of blocks
  # obey: [Alice]  # whose chat to take tasks from
  # listen: 600  # and for how many seconds after the list is done
