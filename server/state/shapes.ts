/** Checks that stored JSON is what its type says. `status` reads some of it, and has no time to load zod. */
export type Shape = (value: unknown) => boolean;

export const text: Shape = (value) => typeof value === 'string';
export const number: Shape = (value) => typeof value === 'number';
export const flag: Shape = (value) => typeof value === 'boolean';
export const absolutePath: Shape = (value) => typeof value === 'string' && /^\/[^\0]*$/.test(value);

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function optional(shape: Shape): Shape {
  return (value) => value === undefined || shape(value);
}

export function word(...words: string[]): Shape {
  return (value) => words.includes(value as string);
}

export function either(...shapes: Shape[]): Shape {
  return (value) => shapes.some((shape) => shape(value));
}

export function listOf(shape: Shape): Shape {
  return (value) => Array.isArray(value) && value.every(shape);
}

export function tableOf(shape: Shape): Shape {
  return (value) => isObject(value) && Object.values(value).every(shape);
}

/** Other fields are allowed, so that a later release can add some. */
export function fields(shapes: Record<string, Shape>): Shape {
  const checks = Object.entries(shapes);
  return (value) => isObject(value) && checks.every(([name, shape]) => shape(value[name]));
}
