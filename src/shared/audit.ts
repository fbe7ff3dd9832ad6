export interface KeyInfo {
  fingerprint: string
  publicKey: string
  storage: 'keychain' | 'file'
  /** The private file, where there is no keychain. */
  path: string | null
  /** The fingerprints of earlier keys. */
  replaced: string[]
}
