import type { Arrival } from '../../../shared/audit/team.ts'
import { defineMessages, plural } from '../../../shared/i18n.ts'

export const messages = defineMessages({
  en: {
    intro: 'Colleagues’ sessions are read-only, marked by who signed them, and never count among your own.',
    bringIn: 'Import colleagues’ sessions',
    from: { folder: 'A folder of audit files…', notes: 'A repository’s evidence…' },
    onlyNamed: 'Accept only keys that I have named',
    arrived: (count: (status: Arrival['status']) => number) =>
      `${plural(count('added'), 'session')} added, ${count('updated')} updated, ${count('known')} already here, ${count('own')} of your own left out.`,
    noEvidence: 'The repository has no evidence. Fetch it: git fetch origin refs/notes/docket:refs/notes/docket',
    failed: (count: number) => `${plural(count, 'record')} left out:`,
    signers: 'Signers',
    noSigners: 'No colleague’s sessions are here yet.',
    unnamed: 'Unnamed key',
    sessions: (count: number) => plural(count, 'session'),
    rename: 'Name…',
    nameTitle: 'Name this key',
    nameHint: 'Anyone can make a key. Compare this fingerprint with the one that “docket key” shows your colleague.',
    name: 'Name',
    sendOut: 'Export your sessions',
    sendOutHint:
      'Each session becomes one file, with its prompts, file contents and output, apart from what you withheld.',
    format: 'Format',
    auditFiles: 'Signed audit files',
    export: (count: number) => `Export ${plural(count, 'session')}…`,
    exported: (count: number, folder: string) => `Wrote ${plural(count, 'session')} to ${folder}`,
  },
  zh: {
    intro: '同事的会话是只读的，标有签名者，且不会计入你自己的会话。',
    bringIn: '导入同事的会话',
    from: { folder: '审计文件所在的文件夹…', notes: '仓库中的证据…' },
    onlyNamed: '只接受我已命名的密钥',
    arrived: (count) =>
      `新增 ${count('added')} 个会话，更新 ${count('updated')} 个，${count('known')} 个已存在，略过你自己的 ${count('own')} 个。`,
    noEvidence: '该仓库没有证据。请先获取：git fetch origin refs/notes/docket:refs/notes/docket',
    failed: (count) => `${count} 份记录未处理：`,
    signers: '签名者',
    noSigners: '这里还没有同事的会话。',
    unnamed: '未命名的密钥',
    sessions: (count) => `${count} 个会话`,
    rename: '命名…',
    nameTitle: '为此密钥命名',
    nameHint: '任何人都能生成密钥。请将此指纹与同事运行“docket key”看到的指纹进行核对。',
    name: '名称',
    sendOut: '导出你的会话',
    sendOutHint: '每个会话导出为一个文件，其中包含提示词、文件内容和输出，你隐去的内容除外。',
    format: '格式',
    auditFiles: '签名审计文件',
    export: (count) => `导出 ${count} 个会话…`,
    exported: (count, folder) => `已将 ${count} 个会话写入 ${folder}`,
  },
})
