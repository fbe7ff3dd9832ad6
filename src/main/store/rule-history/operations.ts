export { readPastCalls } from './past-calls.ts'
