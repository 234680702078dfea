import fc from 'fast-check';

/** DRIFTLOCK_FUZZ=20 tries twenty times as many inputs. */
export function runs(usual: number) {
  return { seed: 1, numRuns: usual * Number(process.env.DRIFTLOCK_FUZZ ?? 1), endOnFailure: true };
}

/** What a fault in our code says, as against a message of ours. */
export const CRASH =
  /is not defined|Cannot (read|destructure|convert)|is not (a function|iterable)|must be (of type|a string)|Invalid time|call stack|\bundefined\b|\bNaN\b|\n\s+at /;

const ODD_TEXT = [
  '',
  '\0',
  '\n',
  '\r\n',
  '\r',
  '\uFEFF',
  '=',
  ' ',
  '"',
  "'",
  '\\',
  '/',
  '..',
  '${',
  '$(',
  '{',
  '[',
  '-1',
  '1e999',
  '\x1b[2J',
  '\u202e',
  'é',
  'x'.repeat(70_000),
];
const ODD_VALUES = [
  undefined,
  null,
  true,
  -1,
  1e300,
  '',
  'x',
  '/',
  '../x',
  '\0',
  [],
  [null],
  [[]],
  {},
  { kind: 'file' },
];

/** Cuts, splices and appends. */
export const textDamage = fc
  .array(fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 7, 1e6), fc.constantFrom(...ODD_TEXT)), {
    minLength: 1,
    maxLength: 4,
  })
  .map(
    (edits) => (original: string) =>
      edits.reduce((text, [at, cut, put]) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + put + text.slice(start + cut);
      }, original),
  );

/** Leaves each line valid JSON, with one value of another kind. */
export const jsonDamage = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...ODD_VALUES)).map(
  ([at, odd]) =>
    (original: string) =>
      original.replace(/.+/g, (line) => {
        const places: [object, string][] = [];
        const document = JSON.parse(line, function (key, value) {
          if (key !== '') places.push([this, key]);
          return value;
        });
        const [holder, key] = places[at % places.length];
        holder[key] = odd;
        return JSON.stringify(document);
      }),
);
