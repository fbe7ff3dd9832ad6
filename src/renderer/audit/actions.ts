export async function openAuditFile(_path?: string): Promise<void> {}

export async function exportSession(_sessionId: string): Promise<void> {}

export async function copyReceipt(_sessionId: string): Promise<void> {}

export async function deleteSession(_sessionId: string): Promise<void> {}
