export const organiseChannels = {}
