export const importChannels = {}
