import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    sharedInUse:
      'This session, or one that shares its content, is open in a Docket window or command. Stop it there, or wait for it to finish.',
    newer: (file: string) =>
      `${file} was written by a newer Docket. It has not been changed; upgrade Docket to open it.`,
    full: (home: string) => `The disk that holds ${home} is full. Free some space on it.`,
    readOnly: (home: string) =>
      `Docket may not write to ${home}. Make that folder and the files in it writable, or choose another with DOCKET_HOME.`,
    locked: (file: string) => `Another program is holding ${file} locked. Let it finish, or close it.`,
    diskError: (home: string, cause: string) =>
      `The disk that holds ${home} reported an error (${cause}). Check that it is connected and has room.`,
    damaged: (file: string) =>
      `${file} is damaged, or is not Docket's database. Docket will not replace it. Quit Docket and run "docket restore" with a backup. Or move it, with its -wal and -shm files, to a safe place, and start again with no sessions.`,
    headsDamaged: (file: string) =>
      `${file} is damaged, so no record can be checked or signed. Put back a copy of it, or move it away to have it made again from the database.`,
    notABackup: (file: string) => `${file} is not a whole backup of Docket's database. Nothing was changed.`,
    noSuchBackup: (file: string) => `There is no file at ${file}.`,
    stillOpen: 'A Docket window or command has the database open. Quit it, and restore again. Nothing was changed.',
    noBackup: (file: string, cause: string) => `The backup ${file} could not be written (${cause}).`,
    backupExists: (file: string) => `${file} already exists. Give the name of a new file.`,
    notUpgraded: (cause: string) => `The database needs an upgrade, which waits until it has a backup. ${cause}`,
    noSession: (id: string) => `No session has the id "${id}". "docket list" shows them all.`,
    ambiguous: (id: string) => `Several sessions have an id that starts with "${id}". Give more of it.`,
    noCall: (id: string) => `This session has no call "${id}".`,
    owned: 'Another Docket window or command has this session open. Close it there, or wait for it to finish.',
  },
  zh: {
    sharedInUse: '此会话或与其共享内容的会话正在某个 Docket 窗口或命令中使用。请在那里停止它，或等待其结束。',
    newer: (file) => `${file} 由更新版本的 Docket 写入。文件未被改动，请升级 Docket 后再打开。`,
    full: (home) => `${home} 所在的磁盘已满。请释放一些空间。`,
    readOnly: (home) => `Docket 无法写入 ${home}。请让该文件夹及其中的文件可写，或用 DOCKET_HOME 另选一个。`,
    locked: (file) => `另一个程序锁定了 ${file}。请等待其完成，或将其关闭。`,
    diskError: (home, cause) => `${home} 所在的磁盘报告了错误（${cause}）。请确认磁盘已连接且有剩余空间。`,
    damaged: (file) =>
      `${file} 已损坏，或不是 Docket 的数据库。Docket 不会替换它。请退出 Docket，用“docket restore”恢复一份备份；或将它连同 -wal 和 -shm 文件移到安全的位置，从空白重新开始。`,
    headsDamaged: (file) =>
      `${file} 已损坏，因此无法检查任何记录或为其签名。请放回它的副本，或将它移走，以便根据数据库重新生成。`,
    notABackup: (file) => `${file} 不是完整的 Docket 数据库备份。未做任何改动。`,
    noSuchBackup: (file) => `${file} 处没有文件。`,
    stillOpen: '有 Docket 窗口或命令正打开着数据库。请退出后再恢复。未做任何改动。',
    noBackup: (file, cause) => `无法写入备份 ${file}（${cause}）。`,
    backupExists: (file) => `${file} 已存在。请指定一个新的文件名。`,
    notUpgraded: (cause) => `数据库需要升级，但必须先完成备份。${cause}`,
    noSession: (id) => `没有 ID 为“${id}”的会话。可用“docket list”查看全部会话。`,
    ambiguous: (id) => `有多个会话的 ID 以“${id}”开头，请输入更完整的 ID。`,
    noCall: (id) => `此会话中没有调用“${id}”。`,
    owned: '另一个 Docket 窗口或命令正在使用此会话。请在那里关闭它，或等待其结束。',
  },
})
