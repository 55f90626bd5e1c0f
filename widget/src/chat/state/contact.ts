// The server has the same rule.
const EMAIL = /^[\w+'-]+(\.[\w+'-]+)*@([a-z\d]+(-+[a-z\d]+)*\.)+[a-z][a-z\d-]+$/i;
// A Chinese mobile, a number with its country's code, or any other with its area's.
const PHONE = /^((\+?86)?1[3-9]\d{9}|\+(?!861[3-9])[1-9]\d{7,14}|[02-9]\d{7,13})$/;

/** An email address, or a phone number that is whole. Full-width characters, spaces and dashes are fine. */
export function isContact(typed: string): boolean {
  const text = typed.normalize("NFKC").replace(/。/g, ".").trim();
  return EMAIL.test(text) || PHONE.test(text.replace(/[\s().-]/g, ""));
}
