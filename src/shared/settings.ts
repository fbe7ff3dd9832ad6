import { z } from 'zod'

export const endpointSchema = z.strictObject({
  id: z.string().min(1).max(100),
  name: z.string().min(1).max(100),
  kind: z.enum(['openai', 'anthropic', 'azure']),
  baseUrl: z.string().max(2000),
  /** Azure only. */
  apiVersion: z.string().max(100).optional(),
})
export type Endpoint = z.infer<typeof endpointSchema>

/** What the page may change with no further question. */
export const preferencesSchema = z.object({
  language: z.enum(['system', 'en', 'zh']),
  theme: z.enum(['system', 'light', 'dark']),
})

export const settingsSchema = z.looseObject({
  language: preferencesSchema.shape.language.default('system'),
  theme: preferencesSchema.shape.theme.default('system'),
  endpoints: z.array(endpointSchema).default([]),
  /** The last choice in "New task". */
  lastModel: z.object({ providerId: z.string(), model: z.string() }).optional(),
  /** Names of environment variables that agents get beyond the built-in list. */
  passEnvironment: z.array(z.string()).default([]),
})
export type Settings = z.infer<typeof settingsSchema>
