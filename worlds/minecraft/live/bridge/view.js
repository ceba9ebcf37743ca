// The 3D view: prismarine-viewer's page beside the agent's cues and priors, served on loopback.
const { once } = require('node:events')
const http = require('node:http')
const path = require('node:path')
const { need } = require('./channel')

const CHUNKS_SHOWN = 3
const CAMERA = { back: 4.5, up: 3.2, pitch: -0.5, turn: 0.02 }

/** Only a page from this address may connect: not another site, nor another name that resolves to loopback. */
function local ({ headers: { host = '', origin } }) {
  return /^(127\.0\.0\.1|localhost):\d+$/.test(host) && (!origin || origin === `http://${host}`)
}

async function open (bot, port) {
  const express = need('express')
  const app = express()
  app.use((request, response, next) => local(request) ? next() : response.sendStatus(403))
  app.get('/', (_request, response) => response.sendFile('view.html', { root: __dirname }))
  app.use('/world', express.static(path.join(path.dirname(need.resolve('prismarine-viewer/package.json')), 'public')))
  const server = http.createServer(app)
  const io = need('socket.io')(server, { path: '/world/socket.io', allowRequest: (request, answer) => answer(null, local(request)) })
  let latest = null
  const panel = io.of('/panel').on('connection', (socket) => latest && socket.emit('thought', latest))
  io.on('connection', (socket) => stream(bot, socket))
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return { port: server.address().port, show: (thought) => { panel.emit('thought', latest = thought) } }
}

/** Sends one page the terrain, the player, and a camera that trails it. */
function stream (bot, socket) {
  // The package's own entry point needs a native build of canvas.
  const { WorldView } = need('prismarine-viewer/viewer/lib/worldView')
  socket.emit('version', bot.version)
  const world = new WorldView(bot.world, CHUNKS_SHOWN, bot.entity.position, socket)
  socket.removeAllListeners('mouseClick')
  world.init(bot.entity.position)
  world.listenToBot(bot)
  let bearing = bot.entity.yaw
  const follow = () => {
    const { id, position, yaw } = bot.entity
    bearing += CAMERA.turn * Math.atan2(Math.sin(yaw - bearing), Math.cos(yaw - bearing))
    const pos = position.offset(CAMERA.back * Math.sin(bearing), CAMERA.up - 1.6, CAMERA.back * Math.cos(bearing))
    socket.emit('position', { pos, yaw: bearing, pitch: CAMERA.pitch })
    socket.emit('entity', { id, name: 'player', pos: position, yaw: yaw || 1e-6, width: 0.6, height: 1.8 })
    world.updatePosition(position)
  }
  bot.on('physicsTick', follow)
  socket.on('disconnect', () => {
    bot.off('physicsTick', follow)
    world.removeListenersFromBot(bot)
  })
}

module.exports = { open }
