import type { ProblemCode } from '../../../shared/audit/record.ts'
import { count, defineMessages } from '../../../shared/i18n.ts'

export const reasons = defineMessages<Record<ProblemCode, (seq?: number) => string>>({
  en: {
    'not-audit-file': () => 'This is not a Docket audit file: it does not begin with a docket-audit header.',
    'utf-16': () =>
      'This file is saved as UTF-16, as Windows PowerShell 5 does with ">", and an audit file is UTF-8. Export it again with --out.',
    'behind-seal': (seq) =>
      `The record ends before its last signature, which was event ${seq}. Its end was cut off, or an older copy of the database was put back.`,
    rewritten: (seq) =>
      `The record is not the one that was signed up to event ${seq}. It was rewritten, or went on from an older copy.`,
    'missing-session': () => 'The session is missing: it was signed here and never deleted, but the database lacks it.',
    'heads-changed': () =>
      'The list of last signatures, sealed-heads.db, is not as the keychain knows it. It was changed, removed or put back from a backup, so nothing shows that this record is whole.',
    'views-differ': () =>
      'The tables that the views read do not follow from the events, even when made again. Run "docket rebuild".',
    'newer-version': () => 'This audit file is of a newer version than this Docket reads. Upgrade Docket to verify it.',
    'bad-header': () => 'The header is not as Docket writes it: it must hold format, version and sessionId alone.',
    'line-too-long': () => 'The line is over the limit of 128 MB or 2 million JSON values.',
    malformed: () => 'The line is not a well-formed record or signature. It was edited, reformatted or cut short.',
    missing: (seq) => `Event ${seq} should come here. It was dropped or moved.`,
    repeated: (seq) => `Event ${seq} comes a second time.`,
    edited: (seq) =>
      `Event ${seq} does not match its hash: it was changed${seq === 1 ? ', or the session’s id was' : ''}.`,
    truncated: (seq) => `The record is cut short after event ${seq}: its end is missing.`,
    'after-seal': () => 'Something was added after the signature.',
    'seal-mismatch': () => 'The signature was made over other events than these: some were changed, added or removed.',
    'bad-signature': () => 'The signature does not hold: it, or what it covers, was changed.',
    'foreign-seal': (seq) =>
      `The signature at event ${seq} was not made with this installation’s key. If the data was moved here, bring signing-key.json too.`,
    'not-withheld': (seq) => `The signature lists event ${seq} as withheld, and it is not.`,
    'wrongly-withheld': (seq) => `The content of event ${seq} was removed, and no signature vouches for that.`,
    'wrong-key': () => 'The record was signed with another key than the one given.',
    unsealed: () => 'The record is not signed yet, so it cannot be checked against a key.',
    'wrong-receipt': (seq) =>
      `The receipt does not hold: the record up to event ${seq} is not the one it was made for.`,
  },
  zh: {
    'not-audit-file': () => '这不是 Docket 审计文件：开头不是 docket-audit 文件头。',
    'utf-16': () =>
      '此文件以 UTF-16 编码保存（Windows PowerShell 5 的“>”会这样做），而审计文件应为 UTF-8。请用 --out 重新导出。',
    'behind-seal': (seq) => `记录在最后一次签名（事件 ${seq}）之前就结束了：结尾被截去，或数据库被换成了较旧的副本。`,
    rewritten: (seq) => `此记录不是签名至事件 ${seq} 的那一份：它已被改写，或是从较旧的副本继续的。`,
    'missing-session': () => '会话缺失：它曾在本机签名且从未被删除，但数据库中没有它。',
    'heads-changed': () =>
      '最新签名的清单 sealed-heads.db 与钥匙串所记的不符：它已被改动、移除或从备份放回，因此无法证明此记录完整。',
    'views-differ': () => '视图所读取的数据表即使重建后仍与事件不符。请运行“docket rebuild”。',
    'newer-version': () => '此审计文件的版本高于当前 Docket 所能读取的版本。请升级 Docket 后再验证。',
    'bad-header': () => '文件头与 Docket 写入的不符：只能包含 format、version 和 sessionId。',
    'line-too-long': () => '该行超出了 128 MB 或 200 万个 JSON 值的上限。',
    malformed: () => '该行不是格式正确的记录或签名，可能被编辑、重新排版或截断。',
    missing: (seq) => `此处应为事件 ${seq}，它已被删除或移动。`,
    repeated: (seq) => `事件 ${seq} 重复出现。`,
    edited: (seq) => `事件 ${seq} 与其哈希不符：该事件${seq === 1 ? '或会话 ID ' : ''}已被改动。`,
    truncated: (seq) => `记录在事件 ${seq} 之后被截断，结尾缺失。`,
    'after-seal': () => '签名之后被追加了内容。',
    'seal-mismatch': () => '签名针对的不是这些事件：有事件被改动、添加或删除。',
    'bad-signature': () => '签名无效：签名或其涵盖的内容已被改动。',
    'foreign-seal': (seq) =>
      `事件 ${seq} 处的签名不是用本机密钥生成的。如果数据是迁移过来的，请一并带上 signing-key.json。`,
    'not-withheld': (seq) => `签名将事件 ${seq} 列为已隐去，但实际并非如此。`,
    'wrongly-withheld': (seq) => `事件 ${seq} 的内容已被移除，且没有签名为此担保。`,
    'wrong-key': () => '为此记录签名的密钥与所给的不同。',
    unsealed: () => '记录尚未签名，无法与密钥核对。',
    'wrong-receipt': (seq) => `回执不符：截至事件 ${seq} 的记录不是该回执对应的记录。`,
  },
})

export const text = defineMessages({
  en: {
    badKey: 'A key’s fingerprint is 64 hexadecimal digits. "docket key" prints the signer’s.',
    badReceipt: 'A receipt is a count, a colon and 64 hexadecimal digits, such as 212:0b42….',
    noFile: (path: string) => `There is no file at ${path}.`,
    isFolder: (path: string) => `${path} is a folder. Give the audit file itself.`,
    noFilesIn: (path: string) => `${path} holds no file whose name ends in .docket.jsonl.`,
    notSealed: (reason: string) => `The stored record does not verify, so Docket will not sign it. ${reason}`,
    notAcceptable: (reason: string) =>
      `The record’s own hashes or signatures fail, so it cannot be accepted. Restore a backup, or delete the session. ${reason}`,
    confirmAccept: (sessions: number) =>
      sessions === 1 ? 'Accept this session as it now is?' : `Accept ${count(sessions)} sessions as they now are?`,
    acceptDetail:
      'Do this only if you know why something that was signed is gone, such as after restoring a backup. A note with your user name goes on record, and every later check and export names it. Nothing is brought back.',
    refused: (reason: string) => `The stored record does not verify, so Docket will not sign or export it. ${reason}`,
  },
  zh: {
    badKey: '密钥指纹是 64 位十六进制数字。签名者可用“docket key”查看自己的指纹。',
    badReceipt: '回执由事件数、冒号和 64 位十六进制数字组成，例如 212:0b42…。',
    noFile: (path) => `${path} 处没有文件。`,
    isFolder: (path) => `${path} 是文件夹，请指定审计文件本身。`,
    noFilesIn: (path) => `${path} 中没有名称以 .docket.jsonl 结尾的文件。`,
    notSealed: (reason) => `存储的记录未通过验证，因此 Docket 不会为其签名。${reason}`,
    notAcceptable: (reason) => `记录自身的哈希或签名无效，因此无法接受。请恢复备份，或删除该会话。${reason}`,
    confirmAccept: (sessions) => (sessions === 1 ? '按现状接受此会话？' : `按现状接受 ${count(sessions)} 个会话？`),
    acceptDetail:
      '仅当你清楚已签名的内容为何丢失时（例如恢复了备份）才这样做。一条带有你用户名的说明将写入记录，此后的每次检查和导出都会注明。丢失的内容不会恢复。',
    refused: (reason) => `存储的记录未通过验证，因此 Docket 不会为其签名或导出。${reason}`,
  },
})
