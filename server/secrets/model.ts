import type { Span } from '../text/span';

/** It holds no part of the value, so it may be shown and stored. */
export interface Secret {
  /** With its article: "a GitHub token". */
  kind: string;
  span: Span;
}
