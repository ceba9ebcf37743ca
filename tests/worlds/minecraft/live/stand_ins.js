// Loaded before the bridge in some tests. It stands in for Microsoft's sign-in service, and for a server's protection.
const Module = require('node:module')

globalThis.fetch = () => { throw new Error('these tests reach no real service') }

const load = Module._load
Module._load = function (name, ...rest) {
  const loaded = load.call(this, name, ...rest)
  if (name === 'prismarine-auth') return { ...loaded, Authflow }
  if (name === 'flying-squid') return { ...loaded, createMCServer: (options) => protect(loaded.createMCServer(options)) }
  return loaded
}

class Authflow {
  constructor (account, _folder, _options, onCode) {
    Object.assign(this, { account, onCode })
  }

  async getMinecraftJavaToken () {
    const token = process.env.STAND_IN_TOKEN
    this.onCode({ verification_uri: 'https://example.org/link', user_code: 'ABCD1234', device_code: token, expires_in: 60 })
    console.log('signed in with', token)
    if (this.account.startsWith('refused')) throw new Error(`401 Unauthorized {"access_token":"${token}"}`)
    return { token, profile: { name: 'SignedIn', id: '0123456789abcdef0123456789abcdef' } }
  }
}

function protect (server) {
  return server.on('newPlayer', (player) => player.on('dug_cancel', (_dug, cancel) => cancel()))
}
