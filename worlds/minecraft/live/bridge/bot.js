// One player, which does what Python asks and decides nothing.
const { Fault, serve, until } = require('./channel')
const eyes = require('./eyes')
const hands = require('./hands')
const { Legs } = require('./legs')
const { join } = require('./session')

let bot, legs, nearby, view

function state () {
  const inventory = {}
  for (const { name, count } of bot.inventory.items()) inventory[name] = (inventory[name] ?? 0) + count
  return {
    position: legs.cell.toArray(),
    exact: bot.entity.position.toArray(),
    health: bot.health,
    food: bot.food,
    lava: legs.touchedLava,
    held: bot.heldItem?.name ?? null,
    inventory,
    free_slots: bot.inventory.emptySlotCount(),
    open_stacks: bot.inventory.items().filter(({ count, stackSize }) => count < stackSize).map(({ name }) => name),
    teleports: bot.teleports,
    near: eyes.glance(bot, legs.cell, nearby),
    ...eyes.survey(bot)
  }
}

/** Wraps an operation so that it fails once the session is lost. */
const alive = (operation) => async (request) => {
  if (bot.fault) throw bot.fault
  const result = await operation(request)
  if (bot.fault) throw bot.fault
  return result
}

/** Wraps an action so that its reply says whether it happened, how long it took, and the state that it left. */
const action = (operation) => alive(async (request) => {
  const began = performance.now()
  const result = await operation(request)
  const lasted = (performance.now() - began) / 1000
  return { lasted, seconds: lasted, ...(typeof result === 'object' ? result : { done: result }), ...state() }
})

/** Waits until the player has been teleported `teleports` times in all, and is still. */
async function settle ({ teleports = 0, seconds }) {
  const still = await until(() => bot.fault || (bot.teleports >= teleports && legs.resting), seconds)
  if (teleports && !still) throw new Fault('timeout', `the player did not come to rest within ${seconds} s of being put in place`)
  if (teleports) legs.touchedLava = false
  return still
}

const standsAt = (position) => String(legs.cell.toArray()) === String(position)

serve({
  async join (request) {
    bot = await join(request)
    legs = new Legs(bot)
    legs.swims = request.swims
    nearby = request.nearby
    eyes.track(bot)
    return { version: bot.version, username: bot.username, facts: eyes.catalogue(bot), ...state() }
  },
  settle: action(settle),
  wait: action(({ seconds }) => !seconds || until(() => bot.fault, seconds).then(() => true)),
  step: action(({ start, dx, dz, ...manner }) => standsAt(start) && legs.step(dx, dz, manner)),
  equip: action(({ item }) => hands.equip(bot, item)),
  place: action(({ position, against }) => hands.place(bot, position, against)),
  dig: action(async ({ position }) => {
    await until(() => bot.entity.onGround || bot.entity.isInWater, 1) // in the air, digging is five times slower
    return hands.dig(bot, position)
  }),
  stop: () => { bot.stopDigging() },
  say: alive(({ text }) => bot.chat(text)),
  names: alive(({ places }) => eyes.names(bot, places)),
  section: alive(({ at }) => eyes.section(bot, at)),
  async view ({ port }) {
    view = await require('./view').open(bot, port)
    return view.port
  },
  show: (thought) => view.show(thought)
})
