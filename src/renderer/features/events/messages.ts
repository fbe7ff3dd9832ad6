import { count, defineMessages, plural } from '../../../shared/i18n.ts'

export const messages = defineMessages({
  en: {
    list: 'Raw events',
    type: 'Event type',
    allTypes: 'All types',
    total: (events: number) => `${plural(events, 'event')} on record`,
    none: 'No events of this type',
    withhold: 'Withhold from files and reports',
    toWithhold: 'To be withheld',
    gone: 'No content',
    withheld: 'This event was withheld or erased. Only the proof that it was here remains.',
  },
  zh: {
    list: '原始事件',
    type: '事件类型',
    allTypes: '全部类型',
    total: (events) => `共记录 ${count(events)} 个事件`,
    none: '没有此类型的事件',
    withhold: '在文件和报告中隐去',
    toWithhold: '将被隐去',
    gone: '无内容',
    withheld: '此事件已被隐去或抹除，只保留了它曾存在的证明。',
  },
})
