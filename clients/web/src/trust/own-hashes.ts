// How a tab tells what its own browser sent from what another device sent.

/** The pledges or nonces made in this browser, by any of its tabs. */
export interface OwnHashes {
  has(hash: string): boolean;
  add(hash: string): void;
}

/**
 * Whether something still seems to come from another device. It is asked again and again, because what another tab
 * stores can arrive later than the entry that it explains. It never changes from false to true.
 */
export type Doubt = () => boolean;

export const NO_DOUBT: Doubt = () => false;

export function doubtAbout(hash: string, ours: OwnHashes): Doubt {
  return () => !ours.has(hash);
}
