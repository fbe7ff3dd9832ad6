export const ruleChannels = {}
