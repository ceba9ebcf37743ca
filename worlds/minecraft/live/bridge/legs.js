// Steers the player from one block to the next, by the keys that a person would press.
const { Fault, need } = require('./channel')

const { Vec3 } = need('vec3')

const KEYS = [0, 1, -1].flatMap((ahead) => [0, 1, -1].map((right) => ({ ahead, right })))
const INSIDE = 0.2 // from the middle of a block, within which the player overlaps no other
const STUCK_TICKS = 30
const LONGEST_TICKS = 1200

class Legs {
  constructor (bot) {
    this.bot = bot
    this.swims = false
    this.touchedLava = false
    this.groundTicks = 0 // on the ground since the last change of a block, as a player on a lip may be
    this.anchor = null // the point steered to
    this.walk = null // the step in progress
    bot.on('physicsTick', () => this.tick())
    bot.on('forcedMove', () => this.abandon())
    bot.on('blockUpdate', () => { this.groundTicks = 0 })
    bot.on('lost', () => this.abandon())
  }

  abandon () {
    this.groundTicks = 0
    this.anchor = null
    this.finish(false)
  }

  finish (arrived) {
    this.walk?.resolve(arrived)
    this.walk = null
  }

  nameAt (place) {
    return this.bot.blockAt(place, false)?.name
  }

  /** The block that holds the feet. Slabs round up and carpets down; a swimmer is in the top block of the water. */
  get cell () {
    const { position, onGround } = this.bot.entity
    const cell = position.offset(0, 0.5, 0).floored()
    const below = cell.offset(0, -1, 0)
    return this.swims && !onGround && this.nameAt(cell) !== 'water' && this.nameAt(below) === 'water' ? below : cell
  }

  /** Whether the player stands on the block under its middle, or floats at the surface. */
  get supported () {
    const { cell } = this
    if (this.swims && this.nameAt(cell) === 'water' && this.nameAt(cell.offset(0, 1, 0)) !== 'water') return true
    const { position, onGround } = this.bot.entity
    // onGround alone holds on the lip of a hole, and for one tick after it. A fence reaches half a block above itself.
    return onGround && [-0.01, -0.51].some((dy) => this.bot.blockAt(position.offset(0, dy, 0), false)?.shapes.length)
  }

  get resting () {
    return !this.anchor && (this.supported || this.groundTicks > 2)
  }

  /**
   * Goes to a neighbouring column, and resolves as soon as the player is supported there. Steering carries on to the
   * middle of the block, so a step that follows at once loses no speed.
   */
  step (dx, dz, { jump = false, sprint = false }) {
    const from = this.cell
    const to = from.offset(dx, 0, dz)
    // Sideways steps are strafed, and keep the heading, unless the next one goes the same way.
    const { yaw } = this.bot.entity
    const facing = -Math.sin(yaw) * dx - Math.cos(yaw) * dz
    const again = this.last?.equals(new Vec3(dx, 0, dz))
    this.last = new Vec3(dx, 0, dz)
    if (dx || dz) this.bot.look(again || Math.abs(facing) > 0.5 ? Math.atan2(-dx, -dz) : yaw, 0, true)
    return new Promise((resolve, reject) => {
      const stalled = () => reject(new Fault('unloaded', 'the game stopped moving the player: its chunk is not loaded'))
      const timer = setTimeout(stalled, 10000)
      const done = (arrived) => { clearTimeout(timer); resolve(arrived) }
      this.walk = { from, to, dx, dz, jump, sprint, timer, resolve: done, ticks: 0, idle: 0 }
      this.steer()
    })
  }

  tick () {
    const { position } = this.bot.entity
    this.touchedLava ||= this.bot.entity.isInLava || this.nameAt(position) === 'lava'
    this.groundTicks = this.bot.entity.onGround ? this.groundTicks + 1 : 0
    if (this.walk) this.advance(this.walk, position)
    this.steer()
  }

  advance (walk, position) {
    walk.timer.refresh()
    walk.idle = walk.seen?.distanceTo(position) < 0.005 ? walk.idle + 1 : 0
    walk.seen = position
    const { cell } = this
    const there = cell.x === walk.to.x && cell.z === walk.to.z
    const hop = walk.jump && !walk.dx && !walk.dz
    walk.risen ||= position.y > walk.from.y + 0.5
    if (there && this.supported && (!hop || walk.risen)) {
      this.anchor = middle(cell)
      this.finish(true)
    } else if (walk.idle > STUCK_TICKS || ++walk.ticks > (walk.jump ? 3 * STUCK_TICKS : LONGEST_TICKS)) {
      this.anchor = middle(cell)
      this.finish(false)
    }
  }

  /** Holds the keys for the next tick. */
  steer () {
    const { bot, walk } = this
    const { position, velocity, isInWater, isInLava } = bot.entity
    if (walk) {
      const across = walk.dx ? position.z - walk.from.z - 0.5 : position.x - walk.from.x - 0.5
      walk.aligned ||= Math.abs(across) <= INSIDE
      this.anchor = middle(walk.aligned ? walk.to : walk.from)
    }
    const { ahead, right } = this.anchor ? this.bestKeys(walk?.sprint) : KEYS[0]
    const climbs = Boolean(walk?.jump && walk.aligned && (position.y < walk.from.y + 0.9 && (!walk.risen || isInWater || isInLava)))
    bot.setControlState('forward', ahead > 0)
    bot.setControlState('back', ahead < 0)
    bot.setControlState('right', right > 0)
    bot.setControlState('left', right < 0)
    bot.setControlState('sprint', Boolean(walk?.sprint) && ahead > 0 && !walk.jump && !isInWater)
    bot.setControlState('jump', climbs || (this.swims && isInWater))
    if (!walk && !ahead && !right && Math.hypot(velocity.x, velocity.z) < 0.01) this.anchor = null
  }

  /** The keys after which the player would coast to a stop nearest to the anchor. */
  bestKeys (sprint) {
    const { position, velocity, yaw } = this.bot.entity
    const { push, drag } = this.footing()
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)]
    const miss = ({ ahead, right }) => {
      const force = (sprint && ahead > 0 ? 1.3 * push : push) / (Math.hypot(ahead, right) || 1)
      const x = position.x + (velocity.x + force * (right * cos - ahead * sin)) / (1 - drag)
      const z = position.z + (velocity.z - force * (right * sin + ahead * cos)) / (1 - drag)
      return Math.hypot(this.anchor.x - x, this.anchor.z - z)
    }
    return KEYS.reduce((best, keys) => miss(keys) < miss(best) ? keys : best)
  }

  /** The game's acceleration for a held key, and the share of speed that survives a tick. */
  footing () {
    const { position, onGround, isInWater, isInLava } = this.bot.entity
    if (isInWater || isInLava) return { push: 0.02, drag: isInWater ? 0.8 : 0.5 }
    if (!onGround) return { push: 0.02, drag: 0.91 }
    const icy = this.nameAt(position.offset(0, -1, 0))?.endsWith('ice')
    return icy ? { push: 0.0225, drag: 0.89 } : { push: 0.098, drag: 0.546 }
  }
}

const middle = (cell) => cell.offset(0.5, 0, 0.5)

module.exports = { Legs }
