about: >-
  Find the fastest of five tools for each of 17 blocks, in 50 tries a block. The blocks, the priors and the first four
  conditions are those of Roberts and Hiatt's Table 1 and Figure 1. `agent` has the same priors and nothing more, and
  stops exploring once a tool earns the full reward.

seeds: 200

world:
  kind: minecraft-tools
  tries: 50
  reward: best  # or time, for a noisy dig time
  blocks:  # the paper's name: the game's
    bars: iron_bars
    brick: bricks
    chest: chest
    clay: clay
    coal: coal_ore
    cobblestone: cobblestone
    door: oak_door
    fence: oak_fence
    furnace: furnace
    iron: iron_ore
    sand: sand
    sandstone: sandstone
    stair: stone_stairs
    wood: oak_wood
    wool: white_wool
    dirt: dirt
    gravel: gravel

policy:
  kind: bandit
  epsilon: 0.1
  temperature: 0.1
  priors:
    bars:        {hoe: 0.36, axe: 0.40, shears: 0.00, pickaxe: 0.58, shovel: 0.36}
    brick:       {hoe: 0.14, axe: 0.17, shears: 0.00, pickaxe: 0.25, shovel: 0.46}
    chest:       {hoe: 0.50, axe: 0.51, shears: 0.05, pickaxe: 0.53, shovel: 0.47}
    clay:        {hoe: 0.15, axe: 0.17, shears: 0.00, pickaxe: 0.33, shovel: 0.65}
    coal:        {hoe: 0.00, axe: 0.14, shears: 0.00, pickaxe: 0.29, shovel: 0.00}
    cobblestone: {hoe: 0.28, axe: 0.35, shears: 0.00, pickaxe: 0.42, shovel: 0.41}
    door:        {hoe: 0.50, axe: 0.57, shears: 0.06, pickaxe: 0.60, shovel: 0.52}
    fence:       {hoe: 0.48, axe: 0.54, shears: 0.05, pickaxe: 0.51, shovel: 0.49}
    furnace:     {hoe: 0.19, axe: 0.29, shears: 0.00, pickaxe: 0.32, shovel: 0.25}
    iron:        {hoe: 0.19, axe: 0.24, shears: 0.10, pickaxe: 0.54, shovel: 0.31}
    sand:        {hoe: 0.25, axe: 0.20, shears: 0.08, pickaxe: 0.26, shovel: 0.40}
    sandstone:   {hoe: 0.00, axe: 0.00, shears: 0.00, pickaxe: 0.00, shovel: 0.50}
    stair:       {hoe: 0.57, axe: 0.64, shears: 0.00, pickaxe: 0.61, shovel: 0.59}
    wood:        {hoe: 0.40, axe: 0.58, shears: 0.00, pickaxe: 0.41, shovel: 0.41}
    wool:        {hoe: 0.15, axe: 0.20, shears: 0.32, pickaxe: 0.15, shovel: 0.24}
    dirt:        {hoe: 0.00, axe: 0.00, shears: 0.00, pickaxe: 0.00, shovel: 0.00}
    gravel:      {hoe: 0.00, axe: 0.00, shears: 0.00, pickaxe: 0.00, shovel: 0.00}

conditions:  # `consult` adds the priors of any memory that memory.load names
  egreedy:
    policy: {selector: egreedy, priors: null}
  egreedy-primed:
    policy: {selector: egreedy, consult: tool}
  softmax:
    policy: {selector: softmax, priors: null}
  softmax-primed:
    policy: {selector: softmax, consult: tool}
  agent:
    policy: {selector: thrifty, consult: tool}
