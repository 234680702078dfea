const scratch = Buffer.allocUnsafeSlow(1 << 18);

/**
 * `Buffer.concat`, for a result that is used before the next call. It reuses one buffer, since touching fresh memory for
 * each of thousands of files costs as much as hashing them. Undefined where they don't fit. `prefix` is ASCII.
 */
export function joinBriefly(pieces: readonly Uint8Array[], prefix = ''): Uint8Array | undefined {
  let length = scratch.write(prefix, 'latin1');
  for (const piece of pieces) {
    if (length + piece.length > scratch.length) return undefined;
    scratch.set(piece, length);
    length += piece.length;
  }
  return new Uint8Array(scratch.buffer, 0, length);
}
