// Joining a server, and noticing when the game there is over.
const { Fault, need, send, until } = require('./channel')

/** Joins, and resolves once the player stands in loaded terrain. `bot.fault` is set when the session is lost. */
async function join ({ host, port, version, username, auth, tokens, seconds }) {
  let deadline = performance.now() + seconds * 1000
  if (version) await checkVersion(host, port, version)
  const bot = need('mineflayer').createBot({
    host,
    port,
    username,
    auth,
    version: version ?? false,
    viewDistance: 6,
    hideErrors: true,
    logErrors: false,
    defaultChatPatterns: false,
    profilesFolder: tokens,
    onMsaCode (code) {
      deadline += code.expires_in * 1000
      send({ event: 'sign_in', address: code.verification_uri, code: code.user_code, seconds: code.expires_in })
    }
  })
  watch(bot)
  let spawned = false
  bot.once('spawn', () => { spawned = true })
  const wait = async (test, message) => {
    await until(() => bot.fault || test() || performance.now() > deadline, Infinity)
    if (bot.fault) throw bot.fault
    if (!test()) throw new Fault('timeout', `${message} within ${seconds} s`)
  }
  await wait(() => spawned, 'the server did not let the player in')
  if (bot.registry.version['<']('1.13')) throw new Fault('old', `it runs Minecraft ${bot.version}, and blocks had other names before 1.13`)
  bot.on('death', () => bot.lose('died', 'the player died'))
  // flying-squid puts a player back at the spawn after the first look that it hears of.
  await until(() => bot.fault || bot.onSquid, 1)
  const glance = setInterval(() => bot.look(bot.entity.yaw + 0.01, 0, true), 100)
  await wait(() => !bot.onSquid || bot.teleports > 1, 'the server did not put the player in place').finally(() => clearInterval(glance))
  await wait(() => bot.blockAt(bot.entity.position), 'the server sent no terrain')
  mendMaterials(bot.registry)
  listen(bot)
  return bot
}

/** Some servers let a client of the wrong version half in. One that does not answer a ping gets the benefit of the doubt. */
async function checkVersion (host, port, version) {
  const data = need('minecraft-data')(version)
  if (!data) throw new Fault('version', `this mineflayer does not know version ${version}`)
  const status = await need('minecraft-protocol').ping({ host, port, version, closeTimeout: 5000 }).catch(() => null)
  if (status?.version && status.version.protocol !== data.version.version) {
    throw new Fault('version', `the server's version is ${status.version.name}, not ${version}`)
  }
}

function watch (bot) {
  bot.teleports = 0
  bot.lose = (kind, message) => {
    bot.fault ??= new Fault(kind, message)
    bot.emit('lost')
  }
  bot.on('forcedMove', () => bot.teleports++)
  bot._client.on('custom_payload', ({ data }) => { bot.onSquid ||= data.includes('flying-squid') })
  bot.on('error', (error) => bot.lose(kindOf(error), error.message || error.code))
  bot.on('kicked', (reason) => {
    const text = plain(bot, reason)
    bot.lose(/version|outdated|incompatible/i.test(text) && !bot.entity ? 'version' : 'kicked', `the server kicked the player: ${text}`)
  })
  bot.on('end', (reason) => bot.lose('disconnected', `the connection closed (${reason})`))
}

function kindOf (error) {
  if (['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'].includes(error.code)) return 'refused'
  return /version/i.test(error.message) ? 'version' : 'disconnected'
}

function plain (bot, reason) {
  return need('prismarine-chat')(bot.registry).fromNotch(reason).toString()
}

/** From 1.20.5, minecraft-data files ores under a material that no tool speeds up, which makes them dig slowly. */
function mendMaterials (registry) {
  for (const name of Object.keys(registry.materials)) {
    if (name.startsWith('incorrect_for_')) registry.materials[name] = registry.materials['mineable/pickaxe']
  }
}

/**
 * Passes on chat with its sender: the player whom the server names by id. Only on a server that has never named one is
 * it the `<name>` that starts the line, as other lines may start with words of any player's choosing.
 */
function listen (bot) {
  let signed = null
  let namesSenders = false
  bot._client.prependListener('playerChat', (packet) => { signed = packet.plainMessage })
  bot.on('messagestr', (line, place, _message, id) => {
    const [, name, words] = /^<(\w+)> (.*)$/.exec(line) ?? []
    const text = signed ?? words
    signed = null
    const named = /[1-9a-f]/.test(id ?? '')
    namesSenders ||= named
    const sender = named ? Object.values(bot.players).find(({ uuid }) => uuid === id)?.username : !namesSenders && name
    if (sender && text && place !== 'game_info') send({ event: 'chat', sender, text })
  })
}

module.exports = { join, listen }
