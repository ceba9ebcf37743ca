// mineflayer-pathfinder for live_courses.py to play against.
const { need, serve, until } = require('../worlds/minecraft/live/bridge/channel')
const { join } = require('../worlds/minecraft/live/bridge/session')

const { pathfinder, goals, Movements } = need('mineflayer-pathfinder')
let bot

serve({
  async join (request) {
    bot = await join(request)
    bot.loadPlugin(pathfinder)
  },
  async play ({ start, goal, seconds, tuned }) {
    if (tuned) bot.pathfinder.setMovements(Object.assign(new Movements(bot), tuned))
    const at = (place) => String(bot.entity.position.floored().toArray()) === String(place)
    await until(() => at(start) && bot.entity.onGround, 20)
    const began = performance.now()
    let lava = false
    bot.pathfinder.setGoal(new goals.GoalBlock(...goal), true) // a dynamic goal is searched for again after a failure
    await until(() => (lava ||= bot.entity.isInLava) || at(goal), seconds)
    const taken = (performance.now() - began) / 1000
    bot.pathfinder.setGoal(null)
    return { finished: !lava && at(goal), lava, seconds: taken }
  }
})
