export const timelineChannels = {}
