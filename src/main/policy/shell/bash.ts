import { system } from '../../platform/system.ts'
import { readWord, spreadBraces, take, type Cursor } from './bash-words.ts'
import type { Command, Loop, Script, Word } from './script.ts'

const BLANKS = /(?:[ \t]|\\\n)+/y
const REDIRECT = /\d*(?:<<<|<<-?|<>|[<>]&|>>|>\||[<>](?!\())|&>>?/y
const OPERATOR = /&&|\|\||\|&|;;&?|;&|[;&|()\n]/y
const BRANCHING = /^(?:if|then|elif|else|fi|[{}!])$/
const LOOPING = /^(?:while|until|do|done)$/
const DEEPEST = 16
const FOR_HEAD = /[ \t]+(?:[a-z][a-z\d_]*|[A-Z])[ \t]+in(?=[ \t])/y
const WHILE_HEAD = / (?:IFS= )?read (?:-r )?(?:[a-z][a-z\d_]*|[A-Z])(?= ?[;\n][ \t\n]*do[ \t\n])/y
/** What follows the `done` of a loop that keeps the input that it was piped. */
const KEEPS_INPUT = /(?=[ \t]*(?:2> ?\/dev\/null[ \t]*)?(?:$|[;|)\n]|&&))/y
/** Lower-case variables that programs read from their environment, or that steer zsh. */
const STEERING_NAME = /path$|proxy|^npm_|^(?:argv|histchars|options|commands|aliases|functions)$/
const ERRORS_DROPPED = /^2> ?\/dev\/null$/

const emptyCommand = (): Command => ({ variables: [], words: [], redirects: [] })

const OPENING = /\$\(cat <<(['"])(\w+)\1\n/y
const CLOSING = /\n[ \t]*\)/y

/** The bash of macOS finds the closing bracket by pairing quotes and brackets, in a here-document too. */
const pairsUp = (text: string): boolean =>
  !/#.{0,200}['"()]/.test(text) &&
  !/['"()`\\]/.test(text.replace(/'[^']*'|"[^"`$\\]*"|`[\w ./-]*`|\([^'"()`\\]*\)/g, ''))

/** What `$(cat <<'END' … END)` prints, and where it ends. The quoted delimiter makes the lines plain text. */
function literalOutputAt(source: string, at: number): { text: string; end: number } | undefined {
  OPENING.lastIndex = at
  const delimiter = OPENING.exec(source)?.[2]
  // Inside a substitution, a line that only starts with the delimiter can end the document.
  const last = delimiter ? source.indexOf(`\n${delimiter}`, OPENING.lastIndex - 1) : -1
  if (!delimiter || last < 0) return undefined
  CLOSING.lastIndex = last + 1 + delimiter.length
  const text = source.slice(OPENING.lastIndex, last + 1)
  if (!CLOSING.test(source) || /\\\n|[^\P{Cc}\n\t]/u.test(text)) return undefined
  if (system.name === 'darwin' && !pairsUp(text)) return undefined
  return { text: text.replace(/(?<!\n)\n+$/, ''), end: CLOSING.lastIndex }
}

/** Splits a command line into commands and words as bash does, and gives up on the rarer parts of the language. */
class Reader implements Cursor {
  readonly source: string
  readonly script: Script = { commands: [] }
  readonly loops: Loop[] = []
  at = 0
  /** A loop whose `do` is yet to come. */
  private opening?: { name: string; head: Command; linesOf?: Command }
  private startsChain = true
  /** The command that has just ended, unless it redirects anything but its errors to `/dev/null`. */
  private printing?: Command
  /** The operator before the command that is being read. */
  private before = ';'
  private depth: number
  private documents: { delimiter: Word; stripsTabs: boolean }[] = []

  constructor(source: string, depth: number) {
    this.source = source
    this.depth = depth
  }

  giveUp(from: number): void {
    this.script.unclear ??= this.source.slice(from, from + 60).split('\n')[0]
  }

  readNested(): Command | undefined {
    if (this.documents.length > 0 || this.depth >= DEEPEST) this.giveUp(this.at)
    if (this.depth >= DEEPEST) return undefined
    this.depth++
    const [before, count] = [this.before, this.script.commands.length]
    this.readCommands(true)
    this.before = before
    this.depth--
    const inner = this.script.commands.slice(count)
    const isPipeline = inner.every((command, index) => command.pipedFrom === inner[index - 1])
    return isPipeline && inner.at(-1) === this.printing ? this.printing : undefined
  }

  readBackticks(inner: string): void {
    if (this.depth < DEEPEST)
      for (const each of readBash(inner, this.depth + 1).commands) this.add({ ...each, leads: false })
  }

  readLiteralOutput(): string | undefined {
    const literal = this.documents.length === 0 ? literalOutputAt(this.source, this.at) : undefined
    if (!literal) return undefined
    this.add({ ...emptyCommand(), words: [{ text: 'cat', start: this.at + 2, end: this.at + 5 }] })
    this.at = literal.end
    return literal.text
  }

  private add(command: Command): void {
    command.startsChain = this.startsChain
    if (this.loops.length > 0) command.repeats = true
    if (this.loops.some((loop) => 'linesOf' in loop)) command.sharesInput = true
    this.startsChain = false
    this.script.commands.push(command)
  }

  readCommands(nested: boolean): void {
    let command = emptyCommand()
    let subshells = 0
    let piped: Command | undefined
    let redirected = false
    const finish = (after: string): void => {
      if (piped && !redirected) command.pipedFrom = piped
      const isEmpty = command.words.length + command.variables.length + command.redirects.length === 0
      if (!isEmpty || after !== '\n') piped = after === '|' && !redirected ? command : undefined
      this.printing = redirected ? undefined : command
      redirected = false
      if (isEmpty) return
      command.leads = !nested && after === '&&' && !/^[|!]/.test(this.before)
      this.add(command)
      this.before = ';'
      command = emptyCommand()
    }
    for (take(this, BLANKS); this.at < this.source.length; take(this, BLANKS)) {
      const from = this.at
      if (take(this, /#[^\n]*/y)) {
        // Older versions of bash look for the closing bracket inside a comment too.
        if (nested) this.giveUp(from)
        continue
      }
      const redirect = take(this, REDIRECT)
      const operator = redirect ? undefined : take(this, OPERATOR)
      if (redirect) {
        this.readRedirect(command, redirect.replace(/^\d+/, ''), nested)
        redirected ||= !ERRORS_DROPPED.test(this.source.slice(from, this.at))
      } else if (!operator) {
        this.addWord(command, piped)
        // After a keyword the pipe feeds a whole group, which may have an input of its own.
        if (command.words.length === 0) piped = undefined
      } else {
        const defines =
          operator === '(' && (command.words.length + command.variables.length > 0 || this.source[this.at] === '(')
        if (defines || /^;./.test(operator)) this.giveUp(from)
        finish(operator)
        if (operator === ')' && subshells-- === 0) return nested ? undefined : this.giveUp(from)
        if (operator === '(') subshells++
        if (operator === '\n') this.skipDocuments()
        // A line may break after an operator.
        if (operator === '\n' && /^(?:&&|[|!])/.test(this.before)) continue
        if (!nested && !/^(?:&&|\|&?|\()$/.test(operator)) this.startsChain = true
        this.before = operator
      }
    }
    finish('')
    if (nested || subshells > 0 || this.opening || this.loops.length > 0 || this.documents.length > 0) this.giveUp(0)
  }

  private addWord(command: Command, piped: Command | undefined): void {
    const from = this.at
    const word = readWord(this)
    if (!word) return this.giveUp(this.at++)
    const written = this.source.slice(from, this.at)
    // `{name}>file` sets a variable.
    if (written.endsWith('}') && /[<>]/.test(this.source[this.at] ?? '')) this.giveUp(from)
    const isBare = command.variables.length + command.redirects.length === 0
    if (command.words.length > 0) command.words.push(...spreadBraces(word, written))
    else if (/^[A-Za-z_]\w*=/.test(written)) command.variables.push(word)
    else if (isBare && this.readLoopWord(command, written, from, piped)) return
    else if (BRANCHING.test(written) || LOOPING.test(written)) {
      if (written === '!') this.before = written
      if (LOOPING.test(written) || !isBare) this.giveUp(from)
    } else command.words.push(word)
  }

  /**
   * Follows `for NAME in WORDS; do … done` and `… | while read NAME; do … done`. A loop's head is listed as `: WORDS`,
   * which expands the same words.
   */
  private readLoopWord(command: Command, written: string, from: number, piped: Command | undefined): boolean {
    if (written === 'done') {
      const loop = this.loops.pop()
      if (loop && 'linesOf' in loop && take(this, KEEPS_INPUT) === undefined) this.giveUp(from)
      return loop !== undefined
    }
    if (written === 'do' && this.opening) {
      const { name, head, linesOf } = this.opening
      this.loops.push(linesOf ? { name, linesOf } : { name, words: head.words.slice(1) })
      this.opening = undefined
      return true
    }
    const linesOf = written === 'while' ? piped : undefined
    const head = linesOf ? take(this, WHILE_HEAD) : written === 'for' ? take(this, FOR_HEAD) : undefined
    const name = head
      ?.trim()
      .split(/\s/)
      .at(linesOf ? -1 : 0)
    if (name === undefined) return false
    if (this.opening || STEERING_NAME.test(name) || this.loops.some((loop) => loop.name === name)) this.giveUp(from)
    this.script.loop ??= this.source.slice(from, this.at)
    this.opening = { name, head: command, linesOf }
    command.words.push({ text: ':', start: linesOf ? this.source.indexOf('read', from) : from })
    return true
  }

  private readRedirect(command: Command, operator: string, nested: boolean): void {
    const from = this.at - operator.length
    take(this, BLANKS)
    const target = this.source[this.at] === '#' ? undefined : readWord(this)
    if (!target) return this.giveUp(from)
    if (operator === '<<<') {
      if (target.expands === 'variable') this.giveUp(from)
    } else if (operator.startsWith('<<')) {
      if (nested || !/^(['"]?)[\w.-]+\1$/.test(this.source.slice(target.start, target.end))) this.giveUp(from)
      this.documents.push({ delimiter: target, stripsTabs: operator === '<<-' })
    } else if (!operator.endsWith('&') || !/^(?:\d+|-)$/.test(target.text)) {
      // Bash expands the word after `>&` twice.
      if (operator.endsWith('&')) this.giveUp(from)
      if (operator.includes('<')) command.redirects.push({ access: 'read', target })
      if (operator.includes('>')) command.redirects.push({ access: 'write', target })
    }
  }

  /** Here-documents start on the line after their commands. */
  private skipDocuments(): void {
    for (const { delimiter, stripsTabs } of this.documents.splice(0)) {
      const literal = /['"]/.test(this.source[delimiter.start ?? 0] ?? '')
      while (this.at < this.source.length) {
        const from = this.at
        const line = take(this, /[^\n]*/y) ?? ''
        this.at++
        if ((stripsTabs ? line.replace(/^\t+/, '') : line) === delimiter.text) break
        if (!literal && /[$`\\]/.test(line)) this.giveUp(from)
      }
    }
  }
}

export function readBash(source: string, depth = 0): Script {
  const reader = new Reader(source, depth)
  if (source.includes('\0')) reader.giveUp(0)
  reader.readCommands(false)
  return reader.script
}
