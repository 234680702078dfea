const scratch = Buffer.allocUnsafeSlow(1 << 18);

/**
 * `Buffer.concat`, for a result that is used before the next call. It reuses one buffer, since touching fresh memory for
 * each of thousands of files costs as much as hashing them.
 */
export function joinBriefly(parts: readonly Uint8Array[]): Uint8Array {
  let length = 0;
  for (const part of parts) {
    if (length + part.length > scratch.length) return Buffer.concat(parts);
    scratch.set(part, length);
    length += part.length;
  }
  return new Uint8Array(scratch.buffer, 0, length);
}
