import { placesIn } from '../text/place';
import type { Located } from './setting';

export type Locator = (start: number, end: number) => Located;

export function locatorFor(file: string, text: string): Locator {
  const placeOf = placesIn(file, text);
  return (start, end) => placeOf({ start, end }) as Located;
}
