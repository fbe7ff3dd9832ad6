/** The `providerId` of the user's GitHub Copilot login. */
export const COPILOT_PROVIDER = 'copilot'
