// All that checking can find. The codes for the log itself are those of `takuroku verify`.
import type { Text } from "../wire/display";

const FAULTS = {
  entry_missing: ["エントリが抜けているか、順序が違います。", "An entry is missing or out of order."],
  wrong_prev: ["直前のエントリとつながっていません。", "It does not follow from the entry before it."],
  wrong_hash: ["ハッシュが内容と一致しません。", "Its hash does not match its contents."],
  wrong_digest: ["本文が書き換えられています。", "Its body was changed after it was hashed."],
  bad_time: ["時刻の書式が正しくありません。", "Its time is malformed."],
  unreadable_body: ["本文をイベントとして読めません。", "Its body is not an event."],
  wrong_audience: ["公開範囲が本文の宛先と食い違っています。", "Its audience is not the one that its body names."],
  moved: ["別の位置に書かれたエントリです。", "It was written for another place in the log."],
  hidden_promise: ["全員に見えるはずの約束が隠されています。", "It hides a promise that everyone must see."],
  stripped: ["消去の記録がないのに、本文がありません。", "Its body is gone, and nothing erased it."],
  bad_erase: ["消去できないものを消去しています。", "It erases something that is not a message."],
  bad_draw: ["ダイスの記録の書式が正しくありません。", "Its record of the dice is malformed."],
  wrong_seed: ["サーバーが約束したシードと違います。", "Its seed is not the one that the server promised."],
  wrong_die: ["出目が、シードとノンスから出る目と違います。", "Its dice are not those that the seed and nonce give."],
  seed_reused: ["使用済みのシードを使っています。", "It uses a seed that was used before."],
  notice_missing: ["シークレットダイスの告知がありません。", "This secret roll was not announced."],
  lock_missing: ["立会人がいるのに、立会いなしで振っています。", "It was rolled without the witnesses who stood by."],
  wrong_lock: ["ロックの立会人やシードが記録と違います。", "Its lock lists the wrong witnesses or seed."],
  lock_broken: ["ロックしたロールが振られていません。", "This lock does not end in the roll that it fixed."],
  wrong_unlock: ["存在しないロックを解除しています。", "It ends a lock that is not open."],
  wrong_shares: ["立会人の乱数が誓約と違います。", "Its shares are not those that the witnesses pledged."],
  wrong_intent: ["ロックの後で内容がすり替えられています。", "Its command or terms were swapped after the lock."],
  wrong_reveal: ["公開された内容が、封印時と違います。", "What it reveals is not what was sealed."],
  unbound_reveal: [
    "公開されたロールが、当時の告知と違います。",
    "The revealed roll is not the one that was announced.",
  ],
  wrong_line: ["表示されるダイスや結果が、記録と違います。", "The dice or result shown are not those in the record."],
  not_my_roll: ["あなたが送ったロールと中身が違います。", "It is not the roll that you sent."],
  bad_checkpoint: ["サーバーの署名がこのログと合いません。", "The server's signature does not fit this log."],
  key_changed: ["サーバーの署名鍵が前回と違います。", "The server signs with another key than before."],
  cut_short: ["あなたが見たエントリが、ログから消えています。", "The log now ends before an entry that you saw."],
  rewritten: ["履歴が、あなたが見たものと違います。", "The history is not the one that you saw."],
} as const;

/** What an honest server can also leave behind. People should still be told. */
const DOUBTS = {
  lock_abandoned: [
    "ロックされたロールが、振られずに破棄されました。バックアップから復元すると起こります。",
    "A locked roll was given up without being rolled. Restoring a backup does that.",
  ],
  lock_open: ["ロックされたロールが、振られないままになっています。", "A roll was locked, and has not been made."],
  share_reused: [
    "使用済みの誓約がもう一度使われたため、立会いは完全ではありません。",
    "A spent pledge was used again, so this roll is not fully witnessed.",
  ],
  replaced_unopened: [
    "あなたの次のロール用のシードが、使われないまま交換されました。バックアップから復元すると起こります。",
    "The seed for your next roll was replaced without being used. Restoring a backup does that.",
  ],
  draw_refused: [
    "サーバーはあなたのノンスを受け取ってから、ロールを断りました。納得できる理由なしに続くなら、結果を選んでいる疑いがあります。",
    "The server refused a roll after seeing your nonce. If that keeps happening for no good reason, it may be picking results.",
  ],
  roll_missing: [
    "サーバーはあなたのロールを受理しましたが、ログにありません。",
    "The server accepted your roll, but it is not in the log.",
  ],
  rolled_elsewhere: [
    "あなたの席のロールが、このブラウザ以外から送られました。別の端末で振ったのなら問題ありません。",
    "This roll was made for your seat from somewhere other than this browser. That is fine if you rolled on another device.",
  ],
  left_out: [
    "あなたが送った乱数が、このロールに使われませんでした。通信が遅かったか、ホストが除外しました。",
    "The share that you sent was left out of this roll. Either your connection was slow, or the host dropped it.",
  ],
  pledge_missing: [
    "立会いを申し出ていたのに、このロールの立会人に入っていません。",
    "You had offered to witness, but this roll went ahead without you.",
  ],
  pledge_replaced: [
    "あなたの席の立会いが、このブラウザ以外から行われました。別の端末でも開いているなら問題ありません。",
    "Your seat witnessed this roll from somewhere other than this browser. That is fine if it is open on another device.",
  ],
} as const;

const WORDS = { ...FAULTS, ...DOUBTS };
export type Code = keyof typeof WORDS;

export interface Finding {
  seq: number;
  code: Code;
  text: Text;
  fault: boolean;
}

export type Report = (seq: number, code: Code) => void;

export function finding(seq: number, code: Code): Finding {
  const [ja, en] = WORDS[code];
  return { seq, code, text: { ja, en }, fault: code in FAULTS };
}
