import { z } from 'zod'

/** A request from the page: the shape that the main process checks, and the type of the answer. */
export interface Channel<Input extends z.ZodType = z.ZodType, Output = unknown> {
  /** Made when it is first used, so that a launch does not make them all. */
  readonly input: Input
  /** Only its type is used. */
  output?: [Output]
}

export const channel =
  <Output = void>() =>
  <Shape extends z.ZodRawShape>(shape: Shape): Channel<z.ZodObject<Shape, z.core.$strict>, Output> => {
    let input: z.ZodObject<Shape, z.core.$strict> | undefined
    return {
      get input() {
        return (input ??= z.strictObject(shape))
      },
    }
  }

export const id = z.string().max(500)
export const sessionId = id.min(1)
export const seq = z.int().nonnegative()

const pageSize = z.int().min(0).max(500)
export const pageRequest = { seq: seq.optional(), before: pageSize, after: pageSize }
export const filePath = z.string().min(1).max(5000)
