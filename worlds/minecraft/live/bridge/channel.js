// Requests from Python, one JSON object a line on standard input; replies and events on standard output.
// The process ends when its input closes, so it cannot outlive Python, however Python ends.
const { createRequire } = require('node:module')
const path = require('node:path')
const readline = require('node:readline')
const { PassThrough } = require('node:stream')

const { stdin, stdout, stderr } = process
// flying-squid opens a console on these, and several libraries print.
Object.defineProperty(process, 'stdin', { value: new PassThrough() })
Object.defineProperty(process, 'stdout', { value: stderr })
globalThis.console = new console.Console(stderr)

/** `require` for the packages in the user's cache, whose folder is the first argument. */
const need = createRequire(path.join(process.argv[2], 'package.json'))

/** A failure that Python tells apart by its kind. */
class Fault extends Error {
  constructor (kind, message) {
    super(message)
    this.kind = kind
  }
}

const send = (message) => stdout.write(JSON.stringify(message) + '\n')

/** Resolves to true once `test` holds, or to false after `seconds`. */
async function until (test, seconds) {
  const deadline = performance.now() + seconds * 1000
  while (!test()) {
    if (performance.now() > deadline) return false
    await new Promise((resolve) => setTimeout(resolve, 2))
  }
  return true
}

/** Answers each request with the operation that it names. Requests may overlap; `id` pairs them with replies. */
function serve (operations) {
  const crash = (error) => {
    stdout.write(JSON.stringify({ event: 'crash', message: String(error?.message ?? error) }) + '\n', () => process.exit(1))
  }
  process.on('uncaughtException', crash)
  stdout.on('error', () => process.exit(0))
  const lines = readline.createInterface({ input: stdin })
  lines.on('close', () => process.exit(0))
  lines.on('line', async (line) => {
    const { id, op, ...request } = JSON.parse(line)
    try {
      send({ id, result: await operations[op](request) ?? null })
    } catch (error) {
      send({ id, fault: error.kind ?? 'bridge', message: error.message })
    }
  })
}

module.exports = { Fault, need, send, serve, until }
