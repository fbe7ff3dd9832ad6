export { appendSeal, listSealingKeys } from './seals.ts'
