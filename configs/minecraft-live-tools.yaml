about: >-
  Find the fastest of five tools for 17 blocks, from dig times measured in a running game. The blocks and the priors
  of `primed` are those of Roberts and Hiatt's Table 1. It needs Node.js, and about ten minutes.

seeds: 2

world:
  kind: minecraft-live-tools
  tries: 10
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
  selector: thrifty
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

conditions:
  primed:
  unprimed:
    policy: {priors: null}
