/** bundle.mjs gives a script the text of a stylesheet that it imports. */
declare module "*.css" {
  const text: string;
  export default text;
}
