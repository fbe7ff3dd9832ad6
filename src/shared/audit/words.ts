// The window, the command line and the reports say these in the same words.
import { count, defineMessages, plural } from '../i18n.ts'
import { type AgentNames, importedAgentName, type Source } from '../sources.ts'
import type { SeqRange, Verification } from './record.ts'
import type { Review } from './review.ts'

export const seqList = (seqs: (number | string)[]): string =>
  seqs.slice(0, 12).join(', ') + (seqs.length > 12 ? ', …' : '')

const rangeList = (ranges: SeqRange[]): string =>
  seqList(ranges.map(([first, last]) => (first === last ? first : `${first}–${last}`)))

const eventsIn = (ranges: SeqRange[]): number => ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0)

export const words = defineMessages({
  en: {
    source: {
      live: 'Live session, recorded as it ran',
      liveInDoubt: 'Live session',
      demo: 'Demo session, on a scripted model',
      imported: (agent: string) => `Imported from ${agent}, so only changes made since the import would show`,
    },
    unknownSource: 'Whether the session was live, imported or the demo is not known: the event that says so is missing',
    received: 'Opened from an audit file, read-only',
    signerChecked: (fingerprint: string) => `Signer checked: key ${fingerprint}`,
    signerNotChecked: (fingerprint: string) =>
      `Signer not checked. Anyone can sign a file, so compare its key with the one you expect: ${fingerprint}`,
    neverSealed: 'No signature vouches for these events yet',
    unsealed: (events: number) => `${plural(events, 'event')} since the last signature`,
    withheld: (seqs: number[]) => `Withheld: ${plural(seqs.length, 'event')} (${seqList(seqs)})`,
    erased: (seqs: number[]) => `Erased, with a note on record: ${plural(seqs.length, 'event')} (${seqList(seqs)})`,
    nothingWithheld: 'Nothing is withheld',
    afterCrash: (seqs: number[]) => `Signed after a crash, at event ${seqList(seqs)}`,
    late: (ranges: SeqRange[]) =>
      `Signed late, after lying unsigned: ${plural(eventsIn(ranges), 'event')} (${rangeList(ranges)})`,
    accepted: (seqs: number[]) => `Accepted by a person after signed events were lost, at event ${seqList(seqs)}`,
    viewsRebuilt: 'The stored views differed from the events, and were rebuilt from them',
    missingSessions: (sessions: number) =>
      `${plural(sessions, 'signed session')} ${sessions === 1 ? 'is' : 'are'} missing from the database.`,
    lossAccepted: (time: string, user: string) => `Loss accepted ${time} by ${user}`,
    partlyLate: 'Signed, but partly late',
    intactToSeal: 'Intact up to its last signature',
    notSealed: 'Not signed',
    receiptHolds: (events: number, total: number) =>
      events < total
        ? `The receipt holds, for the first ${count(events)} of ${count(total)} events`
        : 'The receipt holds',
    aboutReceipt: 'A receipt is a short code for the record as it stands. Kept elsewhere, it reveals a later rewrite.',
    keyInFile: (path: string) => `No system keychain was available, so the private key is in a private file: ${path}`,
    keyInKeychain: 'The private key is in the system keychain.',
    events: (events: number) => plural(events, 'event'),
    line: (line: number) => `Line ${line}`,
    intact: 'Record intact',
    toolCalls: (calls?: number): string => (calls === 1 ? 'tool call' : 'tool calls'),
    worthALook: 'Worth a look',
    noneOfThose: 'No finding matches.',
    reviewed: 'Reviewed',
    notReviewed: 'Not reviewed',
    reviewedBy: (user: string, time: string) => `Reviewed by ${user}, ${time}`,
    nothingMarked: 'Nothing stands out.',
    tokensByAgent: 'Tokens by agent',
    agent: 'Agent',
    calls: 'Calls',
    input: 'Input',
    output: 'Output',
    unknown: 'unknown',
    filesChanged: (files?: number): string => (files === 1 ? 'file changed' : 'files changed'),
    byCommand: 'While commands ran',
    tally: { file: 'Files changed', command: 'Commands run', host: 'Hosts named' },
    mark: {
      'no-decision': 'No decision',
      'not-gated': 'Ran unchecked',
      'secret-file': 'Secret file',
      credential: 'Credential',
      destructive: 'Destructive',
      'piped-code': 'Piped code',
      privileged: 'As root',
      'protected-file': 'Protected file',
      push: 'Push or deploy',
      'outside-folder': 'Outside the folder',
      install: 'Installs code',
      denied: 'Denied',
      network: 'Network',
      'no-result': 'No result',
      'failed-check': 'Failed check',
    },
  },
  zh: {
    source: {
      live: '实时会话，运行时即被记录',
      liveInDoubt: '实时会话',
      demo: '演示会话，使用脚本化的模型',
      imported: (agent) => `从 ${agent} 导入，仅对导入之后的完整性作保证`,
    },
    unknownSource: '无法得知会话是实时、导入还是演示：记录该信息的事件缺失',
    received: '从审计文件打开，只读',
    signerChecked: (fingerprint) => `已核对签名者：密钥 ${fingerprint}`,
    signerNotChecked: (fingerprint) => `未核对签名者。任何人都能为文件签名，请将其密钥与预期的比对：${fingerprint}`,
    neverSealed: '这些事件还没有签名担保',
    unsealed: (events) => `上次签名之后有 ${count(events)} 个事件`,
    withheld: (seqs) => `已隐去 ${count(seqs.length)} 个事件（${seqList(seqs)}）`,
    erased: (seqs) => `已抹除 ${count(seqs.length)} 个事件并留有说明（${seqList(seqs)}）`,
    nothingWithheld: '没有隐去任何内容',
    afterCrash: (seqs) => `崩溃后签名，见事件 ${seqList(seqs)}`,
    late: (ranges) => `延迟签名，此前一直未签名：${count(eventsIn(ranges))} 个事件（${rangeList(ranges)}）`,
    accepted: (seqs) => `已签名的事件丢失后由人接受，见事件 ${seqList(seqs)}`,
    viewsRebuilt: '存储的视图与事件不符，已根据事件重建',
    missingSessions: (sessions) => `数据库中缺失 ${count(sessions)} 个已签名的会话。`,
    lossAccepted: (time, user) => `${user} 于 ${time} 接受了丢失`,
    partlyLate: '已签名，但部分为延迟签名',
    intactToSeal: '截至上次签名完好',
    notSealed: '未签名',
    receiptHolds: (events, total) =>
      events < total ? `回执相符，涵盖 ${count(total)} 个事件中的前 ${count(events)} 个` : '回执相符',
    aboutReceipt: '回执是代表当前记录的一小段代码。将它保存在别处，日后记录若被改写即可发现。',
    keyInFile: (path) => `系统钥匙串不可用，因此私钥保存在私有文件中：${path}`,
    keyInKeychain: '私钥保存在系统钥匙串中。',
    events: (events) => `${count(events)} 个事件`,
    line: (line) => `第 ${line} 行`,
    intact: '记录完好',
    toolCalls: () => '工具调用',
    worthALook: '值得留意',
    noneOfThose: '没有符合条件的发现。',
    reviewed: '已复核',
    notReviewed: '未复核',
    reviewedBy: (user, time) => `${user} 已于 ${time} 复核`,
    nothingMarked: '没有需要留意的调用。',
    tokensByAgent: '各智能体的 token 用量',
    agent: '智能体',
    calls: '调用',
    input: '输入',
    output: '输出',
    unknown: '未知',
    filesChanged: () => '改动的文件',
    byCommand: '命令运行期间改动',
    tally: { file: '改动的文件', command: '运行的命令', host: '提到的主机' },
    mark: {
      'no-decision': '无决定',
      'not-gated': '未经检查即执行',
      'secret-file': '机密文件',
      credential: '凭据',
      destructive: '破坏性操作',
      'piped-code': '管道执行代码',
      privileged: '提权',
      'protected-file': '受保护的文件',
      push: '推送或部署',
      'outside-folder': '文件夹之外',
      install: '安装代码',
      denied: '已拒绝',
      network: '网络',
      'no-result': '没有结果',
      'failed-check': '检查失败',
    },
  },
})

/** Only what was sealed as it was written is called intact: anyone could have planted the rest in the database. */
export function verdictOf({ fingerprint, unsealed, sealedLate }: Verification): string {
  if (fingerprint === null) return words.notSealed
  if (sealedLate.length > 0) return words.partlyLate
  return unsealed > 0 ? words.intactToSeal : words.intact
}

/** What a reader must know of a record besides its being intact: where it came from, and what it lacks. */
export function describeRecord(record: Verification, names: AgentNames): string[] {
  const erased = new Set(record.erased)
  const withheld = record.withheld.filter((seq) => !erased.has(seq))
  return [
    record.source ? describeSource(record.source, record, names) : words.unknownSource,
    record.received && words.received,
    withheld.length > 0 && words.withheld(withheld),
    erased.size > 0 && words.erased(record.erased),
    record.sealedAfterCrash.length > 0 && words.afterCrash(record.sealedAfterCrash),
    record.sealedLate.length > 0 && words.late(record.sealedLate),
    record.accepted.length > 0 && words.accepted(record.accepted),
    record.viewsRebuilt === true && words.viewsRebuilt,
    record.fingerprint ? record.unsealed > 0 && words.unsealed(record.unsealed) : words.neverSealed,
  ].filter((line) => line !== false)
}

/** All that there is to say of a record that verified. */
export function describeVerification(record: Verification, names: AgentNames): string[] {
  const { fingerprint, receiptCovers } = record
  return [
    ...describeRecord(record, names),
    record.withheld.length === 0 && words.nothingWithheld,
    fingerprint !== null && (record.signerChecked ? words.signerChecked : words.signerNotChecked)(fingerprint),
    receiptCovers !== null && words.receiptHolds(receiptCovers, record.events),
  ].filter((line) => line !== false)
}

function describeSource(
  source: Source,
  { fingerprint, sealedLate, accepted }: Verification,
  names: AgentNames,
): string {
  if (source === 'live' && (fingerprint === null || sealedLate.length + accepted.length > 0))
    return words.source.liveInDoubt
  return source === 'live' || source === 'demo'
    ? words.source[source]
    : words.source.imported(importedAgentName(source, names) ?? source)
}

export const describeReview = ({ osUser, timestamp, note }: Review): string =>
  [words.reviewedBy(osUser ?? words.unknown, new Date(timestamp).toLocaleString('sv').slice(0, 16)), note]
    .filter(Boolean)
    .join(' · ')
