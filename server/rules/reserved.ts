/** The public ids that no rule answers to yet. A config may name them, so that it stays valid across versions. */
export const RESERVED_IDS: readonly string[] = [];
