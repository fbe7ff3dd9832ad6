export * from './moment.ts'
export * from './view.ts'
