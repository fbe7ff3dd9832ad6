import { z } from 'zod'
import { RULE_SCOPES, type Reason } from '../permissions.ts'
import { amount, code, guards, id, text, unchecked } from './fields.ts'

const reason: z.ZodType<Reason> = z.object({ code: code<Reason['code']>(), subject: text.optional() })

const decision = z.object({
  callId: id,
  /** `agent` is the agent's own settings or mode. Null where an imported log does not say. */
  by: z.enum(['user', 'rule', 'unattended', 'system', 'agent']).nullable(),
  /** The agent's own name for its mode at that call. */
  mode: code().optional(),
  /** The rule's pattern, or the name of a built-in rule. */
  rule: code().optional(),
  scope: z.enum(['once', 'built-in', ...RULE_SCOPES]),
  waitedMs: amount,
  /** Only the call's end showed that it was allowed, so `waitedMs` includes the time that it ran. */
  seenAtEnd: z.literal(true).optional(),
  /** Why the system refused. */
  reason: reason.optional(),
  /** What the agent was told. */
  feedback: text.optional(),
  /** Who answered: their git identity, and their computer's host name. */
  person: z.object({ name: text, email: text, computer: text }).partial().optional(),
  /** Where a person answered. */
  via: z.enum(['dialog', 'terminal', 'window', 'script']).optional(),
  /** Of the exact text that the person was shown. */
  shownSha256: text.optional(),
})

/** Tool calls and the decisions on them. */
export const TOOL_EVENTS = guards({
  'tool.called': z.object({
    callId: id,
    /** The id that the model or the log used. It may repeat. */
    sourceCallId: text.optional(),
    toolName: text,
    arguments: unchecked(),
    mcp: z.object({ server: text, tool: text }).optional(),
    /** From a log: the agent's own name for its mode, and the usual shell of the computer that it ran on. */
    mode: code().optional(),
    dialect: z.enum(['bash', 'powershell']).optional(),
  }),
  'tool.result': z.object({
    callId: id,
    /** What the model was given. */
    result: text,
    outcome: z.enum(['succeeded', 'failed', 'denied', 'unknown']),
    exitCode: z.number().optional(),
    /** The streamed output, where `result` does not hold all of it. */
    output: text.optional(),
    /** The size and hash of the whole output, when the middle of `output` was cut. */
    cut: z.object({ bytes: amount, sha256: text }).optional(),
    /** A unified diff of the files that the call changed. */
    diff: text.optional(),
  }),
  /** The images themselves are kept beside the record. */
  'tool.images_returned': z.object({ callId: id, sha256: z.array(text) }),
  'permission.requested': z.object({
    callId: id,
    /** In English, such as `Run npm test`. */
    action: text,
    reason: reason.optional(),
    /** What the person is shown beyond the call's own arguments, or an imported log's whole request. */
    request: z.looseObject({ diff: text.optional() }).optional(),
  }),
  /** `arguments` is what the call ran with, when the gate narrowed it. */
  'permission.granted': decision.extend({ arguments: z.unknown().optional() }),
  'permission.denied': decision,
  /** A call succeeded with no decision on record. The run is stopped. */
  'permission.bypassed': z.object({ callId: id }),
  /** An autonomous run is about to connect to this host for the first time. */
  'sandbox.connected': z.object({ host: text, rule: text }),
  'sandbox.blocked': z.object({
    kind: z.enum(['host', 'file', 'git', 'history', 'server']),
    /** A host, a path or an MCP server's name. */
    subject: text,
    /** The rule that would allow it. */
    rule: text.optional(),
    /** A command failed while this file was hidden, but did not name it. */
    unsure: z.boolean().optional(),
    callId: id.optional(),
  }),
})
