# Crafting from raw materials, after Minecraft. docs/quests/themes.md explains the keys.
version: 1
name: minecraft
goal:
  objective: Night is coming! The recipe book in the workshop has a design. Follow it, craft the gear and equip it.
  book: recipe book
  product: gear
  make: craft
  finish: equip
  ending: You equip the gear. Let the creepers come.

# The object graph.
rooms:
  workshop:
    description: This is your workshop, four walls of planks lit by a torch.
    containers: [chest, barrel, tool box]
    supporters: [crafting table, log pile]
    fixtures: [furnace, stonecutter, cauldron]
  forest:
    description: This is a forest of oak and birch. Something rattles among the trees.
    supporters: [tree stump]
  farm:
    description: This is a small farm with a crooked fence.
    containers: [feed bin]
    supporters: [hay bale]
  mine:
    description: This is a mine, dug in a straight line until the torches ran out.
    containers: [minecart]
    supporters: [ledge]
  dungeon:
    description: This is a dungeon with mossy walls. The spawner is quiet for now.
    containers: [loot crate]
    fixtures: [grindstone]
passages:
  - {from: workshop, go: north, to: forest, door: wooden door}
  - {from: forest, go: east, to: farm}
  - {from: workshop, go: south, to: mine}
  - {from: mine, go: west, to: dungeon, door: trapdoor}
things:
  recipe book: crafting table
  axe: [tool box, tree stump]
  pickaxe: [tool box, ledge]
  shears: [tool box, hay bale]

otherwise: loot
kinds:
  wood:
    places: [log pile, forest, tree stump]
    usual: [[strip, nothing], split]
    endings: [wood]
    names: [log, oak log, birch log, spruce log, bamboo, plank, stem]
  ore:
    places: [chest, minecart, ledge]
    usual: [[crush, nothing], smelt]
    names: [ore, iron ore, gold ore, copper ore, ancient debris]
  gem:
    places: [chest, minecart, loot crate]
    usual: [[polish, wash]]
    names: [diamond, emerald, quartz, amethyst, lapis lazuli, shard, crystal]
  stone:
    places: [chest, mine, ledge]
    usual: [[cut, crush]]
    endings: [stone, slate, ite]
    names: [cobblestone, stone, granite, obsidian, basalt, flint]
  earth:
    places: [barrel, forest, ledge]
    usual: [smelt]
    names: [sand, clay]
  dust:
    places: [barrel, minecart]
    names: [coal, charcoal, redstone, glowstone, gunpowder, dust, powder, dye]
  fibre:
    places: [barrel, feed bin, hay bale]
    usual: [[wash, nothing], trim]
    names: [wool, string, leather, hide, feather, vine, cobweb]
  crop:
    places: [barrel, farm, hay bale]
    usual: [[wash, trim]]
    endings: [berry, seed]
    names: [sugar cane, wheat, carrot, apple, pumpkin, potato, melon]
  loot:
    places: [chest, loot crate]
    names: [bone, slimeball, ender pearl, blaze rod, honeycomb, ingot, nugget, stick]

# The action graph.
actions:
  wash: {tool: cauldron, state: washed, words: [rinse], on: [ore, gem, stone, fibre, crop]}
  strip: {tool: axe, state: stripped, on: [wood]}
  split: {tool: axe, state: split, group: shape, words: [chop], on: [wood, pumpkin]}
  crush: {tool: pickaxe, state: crushed, group: shape, words: [break], on: [ore, stone, bone, blaze rod]}
  cut: {tool: stonecutter, state: cut, group: shape, on: [stone, gem]}
  trim: {tool: shears, state: trimmed, group: shape, words: [shear], on: [fibre, crop]}
  polish: {tool: [grindstone, stonecutter], state: polished, on: [gem, stone]}
  smelt: {tool: furnace, state: smelted, words: [fire], on: [ore, earth, stone, wood]}

# What goes with what: the raw materials behind things that can be crafted.
recipes:
  torch: [oak log, coal]
  lantern: [iron ore, oak log, coal]
  campfire: [spruce log, oak log, coal]
  stone sword: [cobblestone, oak log]
  iron sword: [iron ore, birch log]
  diamond sword: [diamond, oak log]
  netherite sword: [ancient debris, gold ore, diamond, oak log]
  shield: [spruce log, iron ore]
  bow: [birch log, string]
  crossbow: [oak log, string, iron ore]
  arrow: [flint, birch log, feather]
  spectral arrow: [flint, oak log, feather, glowstone]
  fishing rod: [bamboo, string]
  carrot on a stick: [oak log, string, carrot]
  flint and steel: [flint, iron ore]
  bed: [wool, birch log]
  painting: [wool, oak log]
  item frame: [leather, spruce log]
  book and quill: [sugar cane, leather, feather]
  bookshelf: [oak log, sugar cane, leather]
  enchanting table: [obsidian, diamond, sugar cane, leather]
  compass: [iron ore, redstone]
  clock: [gold ore, redstone]
  map: [sugar cane, iron ore, redstone]
  spyglass: [copper ore, amethyst]
  brush: [feather, copper ore, birch log]
  tinted glass: [amethyst, sand]
  piston: [oak log, cobblestone, iron ore, redstone]
  sticky piston: [spruce log, cobblestone, iron ore, redstone, slimeball]
  dispenser: [cobblestone, oak log, string, redstone]
  observer: [cobblestone, redstone, quartz]
  comparator: [cobblestone, birch log, redstone, quartz]
  daylight detector: [sand, quartz, oak log]
  redstone lamp: [redstone, glowstone]
  powered rail: [gold ore, spruce log, redstone]
  target: [wheat, redstone]
  tnt minecart: [gunpowder, sand, iron ore]
  firework rocket: [sugar cane, gunpowder, lapis lazuli]
  fire charge: [gunpowder, blaze rod, coal]
  jukebox: [spruce log, diamond]
  brewing stand: [blaze rod, cobblestone]
  ender chest: [obsidian, ender pearl, blaze rod]
  golden apple: [gold ore, apple]
  golden carrot: [gold ore, carrot]
  jack o'lantern: [pumpkin, oak log, coal]
  lead: [string, slimeball]
  candle: [string, honeycomb]
  beehive: [birch log, honeycomb]
  blue terracotta: [clay, lapis lazuli]
  white stained glass: [sand, bone]
  blue banner: [wool, lapis lazuli, oak log]
