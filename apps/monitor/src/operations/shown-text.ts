/** A port and a path that has an `@` in it, as in `http://host:8080/@ada`, are no password. */
const URL_PASSWORD = /(:\/\/[^\s:/@[]{0,256}:)(?!\d{1,5}[/?#])[^\s"']{1,512}@/g;
/** The longest text that `URL_PASSWORD` matches. */
const URL_REACH = 800;

export function withoutPasswords(text: string): string {
  return text.replace(URL_PASSWORD, '$1***@');
}

/** The start of a text, with passwords masked. It ends between two characters as a reader sees them. */
export function shorten(whole: string, length: number): { text: string; omitted: number } {
  // Masked before it is cut, since a password is known by what follows it.
  const start = withoutPasswords(whole.slice(0, length + URL_REACH));
  const beyond = Math.max(0, whole.length - length - URL_REACH);
  if (start.length <= length) return { text: start, omitted: beyond };
  const end = new Intl.Segmenter().segment(start).containing(length)?.index ?? length;
  return { text: start.slice(0, end), omitted: start.length - end + beyond };
}
