// Holding, placing and breaking. Each function resolves to whether the server let it happen.
const { need, until } = require('./channel')

const { Vec3 } = need('vec3')

async function equip (bot, name) {
  if ((bot.heldItem?.name ?? null) === name) return true
  if (name === null) {
    if (!bot.inventory.emptySlotCount()) return false // mineflayer would throw the held stack away
    await bot.unequip('hand')
    return true
  }
  const item = bot.inventory.items().findLast((each) => each.name === name) // the hotbar comes last
  if (item) await bot.equip(item, 'hand')
  return Boolean(item)
}

async function place (bot, position, against) {
  const target = new Vec3(...position)
  const support = bot.blockAt(new Vec3(...against))
  const held = bot.heldItem
  if (!held || !support) return false
  const before = count(bot, held.name)
  // Sneaking makes a click on a chest or a door place the block, and not open it.
  const sneaks = Boolean(support.entity) || Object.keys(support.getProperties()).some((key) => ['open', 'facing'].includes(key))
  bot.setControlState('sneak', sneaks)
  try {
    await bot._placeBlockWithOptions(support, target.minus(support.position), { swingArm: 'right', forceLook: true })
  } catch {
    return false
  } finally {
    bot.setControlState('sneak', false)
  }
  await until(() => bot.game.gameMode === 'creative' || count(bot, held.name) < before, 0.5)
  return true
}

const count = (bot, name) => bot.inventory.items().reduce((sum, item) => sum + (item.name === name ? item.count : 0), 0)

/** Breaks a block. `seconds` runs from the first blow to the last; `by_hand` is what a bare hand would have needed. */
async function dig (bot, position) {
  const block = bot.blockAt(new Vec3(...position))
  if (['adventure', 'spectator'].includes(bot.game.gameMode)) return { done: false }
  if (!bot.canDigBlock(block) || bot.digTime(block) === Infinity) return { done: false }
  const { onGround, effects, position: feet } = bot.entity
  const submerged = bot.blockAt(feet.offset(0, 1.62, 0))?.name === 'water'
  const byHand = block.digTime(null, false, submerged, !onGround, [], effects) / 1000
  const began = performance.now()
  try {
    await bot.dig(block, true)
  } catch {
    return { done: false }
  }
  const seconds = (performance.now() - began) / 1000
  await verdict(bot, block.position)
  return { done: ['air', 'cave_air', 'water', 'lava'].includes(bot.blockAt(block.position)?.name), seconds, by_hand: byHand }
}

/** The client removes a dug block by itself. This waits for the server's word, which puts a protected block back. */
async function verdict (bot, position) {
  let heard = false
  const hear = () => { heard = true }
  // From 1.14 to 1.18 the word is an acknowledgement that carries the block, which mineflayer ignores.
  const acknowledged = ({ location, status, block }) => {
    if (status === 2 && position.equals(location)) bot._updateBlockState(position, block)
  }
  bot.on(`blockUpdate:${position}`, hear)
  bot._client.on('acknowledge_player_digging', acknowledged)
  await until(() => heard || bot.fault, 0.5)
  bot.off(`blockUpdate:${position}`, hear)
  bot._client.off('acknowledge_player_digging', acknowledged)
}

module.exports = { dig, equip, place }
