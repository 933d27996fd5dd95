// The log's hashes, signatures and dice. They use @noble, as plain http has no `crypto.subtle`.
import { ed25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Draw, Entry, Receipt } from "../wire/types";

const WORDS = 2 ** 32;
export const MAX_SIDES = WORDS;

export const isSecret = (text: string) => /^[0-9a-f]{64}$/.test(text);
export const isSalt = (text: string) => /^[0-9a-f]{32}$/.test(text);

/** A fresh nonce or share. */
export function newSecret(): string {
  return bytesToHex(crypto.getRandomValues(new Uint8Array(32)));
}

export function commitmentTo(secret: string): string {
  return bytesToHex(sha256(hexToBytes(secret)));
}

export function digestOf(salt: string, body: string): string {
  return bytesToHex(sha256(concatBytes(hexToBytes(salt), utf8ToBytes(body))));
}

export function hashOf(table: string, { seq, at, audience, prev, digest }: Entry): string {
  return bytesToHex(sha256(utf8ToBytes(["takuroku-entry-1", table, seq, at, audience, prev, digest].join("\n"))));
}

/** Whether the server signed the receipt's checkpoint, and its generation if it has one. */
export function isSigned({ table, key, checkpoint }: Receipt): boolean {
  const { seq, hash, signature, generation, generation_signature = "" } = checkpoint;
  if (!isSignature(signature, key, ["takuroku-checkpoint-1", table, seq, hash])) return false;
  return !generation || isSignature(generation_signature, key, ["takuroku-generation-1", signature, generation]);
}

function isSignature(signature: string, key: string, lines: (string | number)[]): boolean {
  try {
    return ed25519.verify(hexToBytes(signature), utf8ToBytes(lines.join("\n")), hexToBytes(key), { zip215: false });
  } catch {
    return false;
  }
}

/** The dice of one command: each call rolls the next. */
export function fairDice({ seed, nonce, shares }: Omit<Draw, "dice">): (sides: number) => number {
  const entropy = hexToBytes(nonce + shares.map(({ share }) => share).join(""));
  const message = concatBytes(utf8ToBytes("takuroku-dice-1"), entropy, new Uint8Array(4));
  let block = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  let used = 0;
  return (sides) => {
    for (;;) {
      if (used % 8 === 0) {
        new DataView(message.buffer).setUint32(message.length - 4, used / 8);
        const bytes = hmac(sha256, hexToBytes(seed), message);
        block = new DataView(bytes.buffer, bytes.byteOffset);
      }
      const word = block.getUint32((used++ % 8) * 4);
      if (word < WORDS - (WORDS % sides)) return (word % sides) + 1;
    }
  };
}
