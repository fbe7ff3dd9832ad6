import { matchAt, type Found } from './found.ts'

const STEM =
  '(?:pass(?:word|wd|phrase)|(?:^|[_.-])pass|[_-]pwd|secret|token|(?:api|access|secret|private|account|signing|encryption|master)[_-]?key|authorization|cookie|密码|密钥|口令|令牌)'
const ANY_STEM = /pass|pwd|secret|token|key|authorization|cookie/i
const SURE_NAME = new RegExp(
  `${STEM}(?:[_-]?(?:\\d+|base|prod|production|dev|staging|test|live|local|old|new|value))*$`,
  'i',
)
/** Names that hold other things too, so that the value must look like a credential. */
const LIKELY_NAME = new RegExp(`${STEM}[_-]|[a-z\\d][_-]key(?:$|[_-])`, 'i')
const TEXT_TOKEN = /^token\d*$|(?:page|next)_?token$|(?:[be]os|pad)_token$/i
const ABOUT_A_CREDENTIAL =
  /[_-](?:file|path|dir|ur[il]|endpoint|name|ids?|arn|type|kind|header|field|prefix|pattern|regex|algorithm|version|at|ttl|expir[a-z]+|length|count)$|(?:public|publishable|primary|foreign|cache|sort|partition|storage|idempotency|object|row|data)[_-]key/i

const QUOTE = `(?:\\\\?["'])`
const SEPARATOR = [
  // A type stands between the name and the value.
  `(?:: ?| )&?[A-Za-z][\\w.[\\]| ?]{0,30} =(?= ${QUOTE})`,
  `${QUOTE}?\\]?[ \\t]{0,40}(?::=|=>|[=:：])`,
  // The name is itself the value of a field, and the next field holds the credential.
  `${QUOTE}?,?(?:\\s|\\\\n){0,40}${QUOTE}?(?<![A-Za-z_])[vV]alue${QUOTE}? ?[=:]`,
  '>(?=[^\\s<]{4,200}</)',
].join('|')

/** Where the name of a credential may be given a value. */
export const NAME_HINT = `(?:[pP]ass|PASS|pwd|PWD|[sS]ecret|SECRET|[tT]oken|TOKEN|[kK]ey|KEY|[aA]uthoriz|AUTHORIZ|[cC]ookie|COOKIE|密[码钥]|口令|令牌)(?=[\\w-]{0,30}(?:${SEPARATOR}))|ENV (?=\\w{1,60} )`

const NAME = new RegExp(`ENV (\\w{1,60}) |(?<=([\\w.-]{0,40}))([\\w-]{1,40}|[密口令].)(?![\\w-])(${SEPARATOR})`, 'y')
const VALUE_CHARACTER = '(?:[^\\s"\'`$\\\\;&|<>(){}[\\],，。；\\x1b]|\\$(?![\\w({]))'
// A value is judged by its start, so that text which is all names and no credentials is still read in linear time.
const VALUE = new RegExp(`([ \\t]{0,40})(${QUOTE})?((?:Bearer|Basic|[Tt]oken) )?(${VALUE_CHARACTER}{1,80})`, 'y')
const VALUE_REST = new RegExp(`${VALUE_CHARACTER}{0,20000}`, 'y')
/** Between quotes, commas and braces are hidden too. */
const QUOTED_REST = /(?:[^\s"'`\\;&|<>()[\]$]|\$(?![({])){0,200}(?=\\?["'])/y
const PHRASE = /[\p{L}\p{N}!?.,@#%^*_+-]+(?: [\p{L}\p{N}!?.,@#%^*_+-]+){1,24}(?=(\\?["'])(?![\w"']))/uy
const LABEL = /\b(?:pass(?:word|phrase)s?|secret|key|enter|please|must|required|invalid|incorrect)\b/i
const LINE_END = /\r?\n|$|\\n| +#|["']/y

const NOT_A_SECRET =
  /^(?:true|false|null|none|nil|undefined|string|required|include|omit|same-origin|bearer|basic|pass(?:ed)?|[*x.…•-]+)$|^[~.]{0,2}\/[a-z]+\/|^[=:%]/i
const TYPE_OR_VARIABLE =
  /^(?:String|bytes|number|bool(?:ean)?|unknown|never|text|object|optional|missing|Buffer|password|secret)$|(?:Pass|Secret|Key|Token|Str|Array|Type)|^[!*@]|:$/

export const kindOfKey = (name: string): string => (/pass|pwd|密码|口令/i.test(name) ? 'password' : 'secret')

const looksRandom = (value: string): boolean => value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)

const isLikely = (name: string): boolean => LIKELY_NAME.test(name) && !ABOUT_A_CREDENTIAL.test(name)

/** Whether a literal value under this name is worth hiding. `token` also names pieces of text and page markers. */
export function isCredential(name: string, value: string, setting = false): boolean {
  if (value.length < 4 || !(ANY_STEM.test(name) || /^[密口令]/.test(name))) return false
  if (SURE_NAME.test(name))
    return !NOT_A_SECRET.test(value) && (setting || !TEXT_TOKEN.test(name) || looksRandom(value))
  const opaque = looksRandom(value) || (setting && /^[A-Za-z]{12,}$/.test(value))
  return opaque && isLikely(name) && !NOT_A_SECRET.test(value) && !/\s|:\/\//.test(value)
}

/** Words with spaces between, unless the quote before them closes a string or a shell would read them again. */
function phraseAt(text: string, start: number, quote: string): string | undefined {
  const [phrase, closing] = matchAt(PHRASE, text, start) ?? []
  if (closing !== quote) return undefined
  const line = text.slice(Math.max(0, start - 500), start).replace(/^[^]*\n/, '')
  return line.split(quote).length % 2 === 0 && !/\b(?:eval|ssh|watch) | -[a-zA-Z]*[cS] /.test(line) ? phrase : undefined
}

/** The value in `NAME=value`, `"name": "value"` and the like, unless it reads as code. */
export function assignedAt(text: string, at: number): Found | undefined {
  const [named, declared, before = '', after = '', separator = ' '] = matchAt(NAME, text, at) ?? []
  const match = named === undefined ? null : matchAt(VALUE, text, at + named.length)
  if (!match) return undefined
  const name = declared ?? (/^\w/.test(after) ? before + after : after)
  const [whole, spaceAfter, quote, scheme, value = ''] = match
  const seen = match.index + whole.length
  const start = seen - value.length
  const kind = kindOfKey(name)
  const chinese = /^[密口令]/.test(name)
  // Test runners print `PASS: name`, and in Chinese the words after a colon are usually a label.
  if ((/^pass$/i.test(name) && !quote && separator !== '=') || (chinese && /^[^!-~]/.test(value))) return undefined
  const setting = declared !== undefined || (separator === '=' && !spaceAfter && !/[a-z]/.test(name))
  const worded = /pass|secret/i.test(name) && SURE_NAME.test(name)

  const phrase = quote && worded ? phraseAt(text, start, quote) : undefined
  const label = LABEL.test(phrase ?? '') || (!/pass[wp]/i.test(name) && /^[A-Z][a-z]+ /.test(phrase ?? ''))
  if (phrase && (setting || !label)) return { start, end: start + phrase.length, kind }
  if (!isCredential(name, value, setting)) return undefined
  // In `row_key = make_2d_key` the value is a variable.
  if (!quote && !SURE_NAME.test(name) && /^[a-z_.\d]*_[a-z_.\d]*$/.test(value) && !setting) return undefined

  const rest = quote ? (matchAt(QUOTED_REST, text, seen)?.[0] ?? '') : ''
  // A sentence under such a name is a label or a message.
  const sentence = text[seen] === ' ' && !setting
  const code = /[([]/.test(text[seen] ?? '') || /^[a-z_]\w*[?!]?(?:\.[a-z_]\w{0,30}[?!]?)+$/i.test(value)
  const numbered =
    (looksRandom(value) && !/^[a-z_]+\d{1,2}[a-z_]*$/i.test(value)) ||
    (kind === 'password' && /\d/.test(value) && value.length > 5)
  const yaml =
    separator.endsWith(':') &&
    spaceAfter !== '' &&
    (worded || /key$/i.test(name)) &&
    value !== name &&
    !TYPE_OR_VARIABLE.test(value) &&
    matchAt(LINE_END, text, seen) !== null
  const data = setting || chinese || yaml || separator === '>' || scheme !== undefined
  if (!(quote ? !sentence || numbered : !code && (data || numbered))) return undefined
  return { start, end: seen + (rest || (matchAt(VALUE_REST, text, seen)?.[0] ?? '')).length, kind }
}
