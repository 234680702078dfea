import * as z from 'zod/mini';
import { configSchema } from './schema';

type JsonSchema = z.core.JSONSchema.BaseSchema;

export function configJsonSchema(): JsonSchema {
  return z.toJSONSchema(configSchema, { target: 'draft-7' });
}

/** The keys that the object at `path` may have. */
export function validKeysAt(path: readonly PropertyKey[]): string[] {
  let schemas = [configJsonSchema()];
  for (const step of path) {
    schemas = schemas
      .map((schema) => schema.properties?.[String(step)] ?? schema.items ?? schema.additionalProperties)
      .filter((schema): schema is JsonSchema => typeof schema === 'object')
      .flatMap((schema) => schema.anyOf ?? [schema]);
  }
  return schemas.flatMap((schema) => Object.keys(schema.properties ?? {})).filter((key) => key !== '$schema');
}
