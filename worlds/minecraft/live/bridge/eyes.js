// What the client knows of the world.
const { Fault, need, until } = require('./channel')

const { Vec3 } = need('vec3')

const CHUNK_SECONDS = 10

/** The names of blocks, given as x, y, z, x, y, z, ... It waits for chunks that are on their way. */
async function names (bot, places) {
  const found = []
  for (let i = 0; i < places.length; i += 3) {
    const place = new Vec3(places[i], places[i + 1], places[i + 2])
    const loaded = () => bot.world.getColumnAt(place)
    if (!loaded()) await until(() => loaded() || bot.fault, CHUNK_SECONDS)
    if (!loaded()) throw bot.fault ?? new Fault('unloaded', `the server did not send the chunk at ${place} within ${CHUNK_SECONDS} s`)
    found.push(nameAt(bot, place))
  }
  return found
}

const nameAt = (bot, place) => bot.registry.blocksByStateId[bot.world.getBlockStateId(place)]?.name ?? 'air'

/** The names at some offsets from a block, or null if any is not loaded. */
function glance (bot, cell, offsets) {
  const places = offsets.map((offset) => cell.offset(...offset))
  return places.every((place) => bot.world.getColumnAt(place)) ? places.map((place) => nameAt(bot, place)) : null
}

/** A 16 × 16 × 16 section as block ids of 16 bits, z fastest, then y, then x; or null if it is not loaded. */
function section (bot, [sx, sy, sz]) {
  const column = bot.world.getColumn(sx, sz)
  if (!column) return null
  const ids = new Uint16Array(4096)
  const place = new Vec3(0, 0, 0)
  for (let i = 0; i < 4096; i++) {
    place.set(i >> 8, sy * 16 + (i >> 4 & 15), i & 15)
    ids[i] = bot.registry.blocksByStateId[column.getBlockStateId(place)]?.id ?? 0
  }
  return Buffer.from(ids.buffer).toString('base64')
}

/** The game's own facts about each kind of block. */
function catalogue (bot) {
  const { registry } = bot
  const Block = need('prismarine-block')(registry)
  return registry.blocksArray.map(({ id, name, diggable, harvestTools, defaultState }) => ({
    id,
    name,
    height: Math.max(0, ...(Block.fromStateId(defaultState, 0).shapes ?? []).map((shape) => shape[4])),
    breakable: diggable,
    needs: Object.keys(harvestTools ?? {}).map((tool) => registry.items[tool].name),
    drops: dropsOf(registry, name)
  }))
}

function dropsOf (registry, name) {
  const loot = registry.blockLoot?.[name]?.drops.filter(({ silkTouch }) => !silkTouch).map(({ item }) => item)
  return loot ?? registry.blocksByName[name].drops.map((id) => registry.items[id]?.name).filter(Boolean)
}

/** Starts to note which blocks and columns change. */
function track (bot) {
  bot.changed = { columns: new Map(), blocks: new Map() }
  const column = ({ x, z }) => bot.changed.columns.set(`${x >> 4},${z >> 4}`, [x >> 4, z >> 4])
  bot.on('chunkColumnLoad', column)
  bot.on('chunkColumnUnload', column)
  bot.on('blockUpdate', (_old, block) => {
    if (block) bot.changed.blocks.set(String(block.position), [...block.position.toArray(), block.type ?? 0])
  })
}

/** The blocks and columns that changed since the last survey, the items on the ground, and the other players. */
function survey (bot) {
  const near = Object.values(bot.entities).filter((entity) => entity !== bot.entity)
  const { columns, blocks } = bot.changed
  bot.changed = { columns: new Map(), blocks: new Map() }
  return {
    columns: [...columns.values()],
    blocks: [...blocks.values()],
    items: near.filter(({ name }) => name === 'item').map(({ position }) => position.toArray()),
    players: Object.fromEntries(near.filter(({ username }) => username).map((one) => [one.username, one.position.toArray()]))
  }
}

module.exports = { catalogue, glance, names, section, survey, track }
