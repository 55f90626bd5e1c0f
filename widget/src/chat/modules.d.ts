// The chat's build turns a stylesheet into its text.
declare module "*.css" {
  const text: string;
  export default text;
}

/** A digest of the app's bundle, so that a cached copy never meets a newer loader. */
declare const APP_VERSION: string;
