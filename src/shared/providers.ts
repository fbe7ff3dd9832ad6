/** The `providerId` of the user's GitHub Copilot login. */
export const COPILOT_PROVIDER = 'copilot'

/** The APIs that an endpoint of the user's own can speak. */
export const API_KINDS = ['openai', 'anthropic', 'azure'] as const
