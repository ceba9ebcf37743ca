version: 1
name: tea
goal: {objective: Brew the tea and drink it., book: note, product: tea, make: brew, finish: drink}
rooms:
  hut: {containers: [tin], supporters: [shelf]}
things: {note: shelf, mortar: shelf}
otherwise: herb
kinds:
  herb: {places: [tin], usual: [grind], names: [mint, sage]}
actions:
  grind: {tool: mortar, state: ground, on: [herb]}
recipes:
  calm: [mint, sage]
