/** Keeps contents under the ids that they were just hashed to, so that whoever needs them next reads and hashes nothing. */
export class BlobShelf {
  private readonly blobs = new Map<string, Buffer>();

  constructor(private roomInBytes: number) {}

  /** Copies `bytes`, while there is room. */
  offer(id: string, bytes: Buffer): void {
    if (bytes.length > this.roomInBytes || this.blobs.has(id)) return;
    this.roomInBytes -= bytes.length;
    this.blobs.set(id, Buffer.from(bytes));
  }

  get(id: string): Buffer | undefined {
    return this.blobs.get(id);
  }
}
