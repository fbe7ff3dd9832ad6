/** What vouches for the record. */
export interface AuditEvents {
  /** A signature over the chain up to the event before this one. */
  'record.sealed': {
    count: number
    chain: string
    signedAt: string
    publicKey: string
    signature: string
    afterCrash?: boolean
  }
}
