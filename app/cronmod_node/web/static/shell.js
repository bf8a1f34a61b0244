// Commands to paste into a POSIX shell.

export function quote(word) {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Each line is a list of words. */
export function command(...lines) {
  return lines
    .filter((words) => words.length)
    .map((words) => words.map(quote).join(" "))
    .join(" \\\n  ");
}

/** The options that make `owner` sign, on the node that serves this page. */
export function signedBy(owner, chain) {
  const account = chain.dev?.accounts.find(({ address }) => address === owner);
  return ["--from", account?.name ?? owner, ...(chain.dev?.home ? ["--home", chain.dev.home] : [])];
}
