import { loadPythonParser, type PythonParser } from '../../host/python-parser';
import type { Language, LintedFile } from '../../rules/lint';
import { parseTolerantly, type ParsedText } from '../../shell/recovery';

/** Lends `use` a file whose trees are made on demand, and frees them afterwards. */
export async function withLintedFile<T>(language: Language, text: string, use: (file: LintedFile) => T): Promise<T> {
  const parsePython = language === 'python' ? await loadPythonParser() : undefined;
  const trees: { shell?: ParsedText; python?: ReturnType<PythonParser> } = {};
  try {
    return use({
      language,
      text,
      shell: () => (trees.shell ??= parseTolerantly(text)),
      python() {
        if (!parsePython) throw new Error(`a ${language} file has no Python tree`);
        return (trees.python ??= parsePython(text)).rootNode;
      },
    });
  } finally {
    trees.python?.delete();
  }
}
