import { serve } from '../lsp/server';
import type { Context, ExitCode } from './context';

export function lsp({ machine, directory }: Context): ExitCode {
  serve(machine, directory);
  return 0;
}
