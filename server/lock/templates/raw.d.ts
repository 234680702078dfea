/** A file's text, which the bundler puts in place. */
declare module '*.template?raw' {
  const text: string;
  export default text;
}
