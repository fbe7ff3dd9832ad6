// Read a file, and parse and hash each line.
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'

const bytes = readFileSync(process.argv[2])
let lines = 0
for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1, lines++) {
  JSON.parse(bytes.toString('utf8', start, end))
  hash('sha256', bytes.subarray(start, end))
}
console.log(JSON.stringify({ lines }))
