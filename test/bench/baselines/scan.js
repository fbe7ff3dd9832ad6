// Search with no index: read, parse and match the files. Starting Node is not timed.
import { readLogs, textOf } from './logs.js'

const [folder, word] = process.argv.slice(2)
const startedAt = performance.now()
const pattern = new RegExp(word, 'i')
const hits = []
for (const [sessionId, lines] of readLogs(folder)) {
  for (const line of lines) {
    const event = JSON.parse(line)
    const text = textOf(event)
    const at = text.search(pattern)
    if (at >= 0) hits.push({ sessionId, time: event.timestamp, snippet: text.slice(Math.max(0, at - 60), at + 60) })
  }
}
const top = hits.sort((a, b) => (a.time < b.time ? 1 : -1)).slice(0, 50)
console.log(JSON.stringify({ ms: performance.now() - startedAt, hits: top.length }))
