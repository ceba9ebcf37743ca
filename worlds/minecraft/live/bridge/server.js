// The embedded server: flying-squid on loopback, in survival mode, with nothing saved to disk.
const { once } = require('node:events')
const { Fault, need, serve, until } = require('./channel')

const { Vec3 } = need('vec3')

const OLDEST = '1.13.2' // blocks had other names before
const WORLD_HEIGHT = 80
let server

async function start ({ version, terrain, seed }) {
  const squid = need('flying-squid')
  const spoken = squid.testedVersions.slice(squid.testedVersions.indexOf(OLDEST))
  if (!spoken.includes(version)) throw new Fault('version', `the embedded server does not speak ${version}; it speaks ${spoken.join(', ')}`)
  const natural = terrain === 'natural'
  server = squid.createMCServer({
    host: '127.0.0.1',
    port: 0,
    version,
    'online-mode': false,
    gameMode: 0,
    difficulty: 0,
    generation: { name: natural ? 'diamond_square' : 'empty', options: { worldHeight: WORLD_HEIGHT, seed } },
    'view-distance': 4,
    'max-players': 10,
    'max-entities': 10000,
    'player-list-text': { header: { text: '' }, footer: { text: '' } },
    kickTimeout: 60000,
    plugins: {},
    logging: false,
    noConsoleOutput: true
  })
  await once(server._server, 'listening')
  await until(() => server.pluginsReady, 60)
  // With no folder to save to, an unloaded chunk would forget what was built or dug in it.
  server.overworld.unloadColumn = () => {}
  server.home = natural ? await dryLand() : await platform()
  server.getSpawnPoint = async () => server.home.clone()
  server.on('newPlayer', mend)
  return { port: server.listeningPort }
}

/** Adds what flying-squid leaves out and a client waits for. */
function mend (player) {
  const client = player._client
  // A move from before a teleport would take the player back, and the chunks at its new place with it.
  const { sendChunk, sendPosition } = player
  player.sendPosition = (...move) => player.teleporting ? Promise.resolve() : sendPosition(...move)
  // Before 1.18, a section that has been emptied is announced and then left out, and the client cannot read the chunk.
  player.sendChunk = (x, z, column) => {
    for (const section of column.sections) if (section?.isEmpty()) section.isEmpty = () => false
    return sendChunk(x, z, column)
  }
  if (server.supportFeature('transactionPacketExists')) {
    client.on('window_click', ({ windowId, action }) => client.write('transaction', { windowId, action, accepted: true }))
  }
}

/** The first place east of the origin with grass under the sky. flying-squid's own choice is not seeded. */
async function dryLand () {
  for (let x = 8; x < 1e5; x += 64) {
    let place = new Vec3(x, WORLD_HEIGHT, 8)
    while (['air', 'tall_grass'].includes((await server.overworld.getBlock(place)).name)) place = place.offset(0, -1, 0)
    if ((await server.overworld.getBlock(place)).name === 'grass_block') return place.offset(0.5, 1, 0.5)
  }
  throw new Fault('bridge', 'this terrain has no dry land')
}

async function platform () {
  await server.overworld.setBlockStateId(new Vec3(-8, 63, -8), stateOf('bedrock'))
  return new Vec3(-7.5, 64, -7.5)
}

function stateOf (name) {
  const block = server.registry.blocksByName[name]
  if (!block) throw new Fault('bridge', `Minecraft ${server.registry.version.minecraftVersion} has no block called ${name}`)
  return block.defaultState
}

function playerCalled (name) {
  const player = server.getPlayer(name)
  if (!player) throw new Fault('disconnected', `${name} is not on the embedded server`)
  return player
}

/** Fills a box with `blocks`, indices into `palette` with z fastest, then y, then x, and resends its chunks. */
async function build ({ corner, size, palette, blocks }) {
  const states = palette.map(stateOf)
  const changed = new Map()
  let index = 0
  for (let x = corner[0]; x < corner[0] + size[0]; x++) {
    for (let y = corner[1]; y < corner[1] + size[1]; y++) {
      for (let z = corner[2]; z < corner[2] + size[2]; z++) {
        const key = `${x >> 4},${z >> 4}`
        if (!changed.has(key)) changed.set(key, await server.overworld.getColumn(x >> 4, z >> 4))
        changed.get(key).setBlockStateId(new Vec3(x & 15, y, z & 15), states[blocks[index++]])
      }
    }
  }
  for (const player of server.players) {
    for (const [key, column] of changed) {
      if (player.loadedChunks[key]) await player.sendChunk(...key.split(',').map(Number), column)
    }
  }
}

/** Puts a player on a block, healed, with the given items and no others, and removes what lies on the ground. */
async function put ({ name, position, items }) {
  const player = playerCalled(name)
  for (const entity of Object.values(server.entities)) if (entity.type === 'object') entity.destroy()
  give(player, items)
  player.updateHealth(20)
  const place = position ? new Vec3(...position).offset(0.5, 0, 0.5) : server.home.clone()
  player.position = place
  player.teleporting = true
  await player.worldSendInitialChunks()
  player._client.once('teleport_confirm', () => { player.teleporting = false })
  player.sendSelfPosition(place)
  return place.floored().toArray()
}

function give (player, items) {
  const Item = need('prismarine-item')(server.registry)
  const stacks = Object.entries(items).flatMap(([name, count]) => {
    const item = server.registry.itemsByName[name]
    if (!item) throw new Fault('item', `Minecraft ${server.registry.version.minecraftVersion} has no item called ${name}`)
    const length = Math.ceil(count / item.stackSize)
    return Array.from({ length }, (_, i) => new Item(item.id, Math.min(item.stackSize, count - i * item.stackSize)))
  })
  if (stacks.length > 36) throw new Fault('item', `the items need ${stacks.length} slots, and a player has 36`)
  for (let i = 0; i < 36; i++) player.inventory.updateSlot(i < 9 ? 36 + i : i, stacks[i] ?? null)
}

/** Where the server has a player. It first lets packets in flight arrive, if the player claims to be elsewhere. */
async function where ({ name, claimed }) {
  const player = playerCalled(name)
  await until(() => !claimed || player.position.distanceTo(new Vec3(...claimed)) < 0.05, 2)
  return player.position.toArray()
}

async function find ({ name, low, high }) {
  const state = stateOf(name)
  for (let z = high[2]; z >= low[2]; z--) {
    for (let x = low[0]; x <= high[0]; x++) {
      for (let y = low[1]; y <= high[1]; y++) {
        if (await server.overworld.getBlockStateId(new Vec3(x, y, z)) === state) return [x, y, z]
      }
    }
  }
}

serve({
  find,
  start,
  build,
  put,
  where,
  blocks: ({ positions }) => Promise.all(positions.map(async (at) => (await server.overworld.getBlock(new Vec3(...at))).name)),
  command: async ({ text }) => { await server.handleCommand(text) }
})
