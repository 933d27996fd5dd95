"""Everything that checking a log can find, in words for the person who asked."""

from msgspec import Struct

from takuroku_events.text import Text


class Finding(Struct, frozen=True, gc=False):
    seq: int
    code: str
    text: Text
    fault: bool = True
    """False for what an honest server can also leave behind. People should still be told."""


def finding(seq: int, code: str, **values: object) -> Finding:
    return Finding(seq, code, _WORDS[code].fill(**values), fault=code not in _DOUBTS)


_DOUBTS = {"lock_abandoned", "lock_open", "share_reused"}
_WORDS = {
    # The envelope
    "entry_missing": Text(
        "このエントリがあるはずの位置に、エントリ{found}があります。",
        "This entry is missing or out of order: entry {found} stands in its place.",
    ),
    "wrong_prev": Text("直前のエントリとつながっていません。", "It does not follow from the entry before it."),
    "wrong_hash": Text("ハッシュがエントリの内容と一致しません。", "Its hash does not match its fields."),
    "wrong_digest": Text("本文がダイジェストと一致しません。", "Its body does not match its digest."),
    "bad_time": Text("時刻の書式が正しくありません。", "Its time is not a UTC time in the log's format."),
    "unreadable_body": Text("本文をイベントとして読めません（{cause}）。", "Its body is not an event ({cause})."),
    "wrong_audience": Text(
        "公開範囲が、本文に書かれた宛先と食い違っています。", "Its audience differs from the one that its body names."
    ),
    "moved": Text(
        "本文によればエントリ{written}として書かれたものです。前のエントリが抜かれたか、足されています。",
        "Its body was written as entry {written}, so an entry before it was cut out or put in.",
    ),
    "hidden_promise": Text(
        "全員に見えるはずのコミットメント・誓約・ロックが、非公開のエントリに入っています。",
        "It hides a commitment, pledge or lock that everyone must be able to read.",
    ),
    "stripped": Text(
        "公開エントリなのに本文がなく、消去の記録もありません。",
        "It is public, but its body is gone and no later entry erased it.",
    ),
    "bad_erase": Text(
        "エントリ{target}を消去していますが、これは消去できる過去の発言ではありません。",
        "It erases entry {target}, which is not an earlier message.",
    ),
    # Dice
    "bad_draw": Text(
        "シード、ノンス、シェアまたはダイスの書式が正しくありません。", "Its seed, nonce, shares or dice are malformed."
    ),
    "wrong_seed": Text(
        "シードが、振った席の最新のコミットメントと一致しません。",
        "Its seed does not open the latest commitment of the seat that rolled.",
    ),
    "wrong_die": Text(
        "{place}個目のダイスは{face}と記録されていますが、シードとノンスから出る目は{fair}です。",
        "Die {place} is recorded as {face}, but the seed and nonce give {fair}.",
    ),
    "seed_reused": Text("すでに使われたシードを、もう一度使っています。", "It uses a seed that was used before."),
    "notice_missing": Text(
        "シークレットダイスの直後に、振ったことを全員に知らせるエントリがありません。",
        "This secret roll is not followed by its public notice.",
    ),
    # Witnesses
    "lock_missing": Text(
        "立会人がいるのに、ロックせずに振っています。", "The dice were drawn without a lock while witnesses stood by."
    ),
    "wrong_lock": Text(
        "ロックの内容が、その時点のコミットメントや立会人の誓約と一致しません。",
        "The lock does not list the roller's commitment and exactly the other seats' pledges.",
    ),
    "lock_broken": Text(
        "このロックは、ロックしたロールで終わっていません（エントリ{by}）。",
        "This lock does not end in the roll that it fixed (see entry {by}).",
    ),
    "wrong_unlock": Text("開いていないロックを解除しています。", "It ends a lock that is not open."),
    "wrong_shares": Text(
        "シェアが、ロックされた立会人の誓約と一致しません。",
        "Its shares do not match the pledges that were locked for it.",
    ),
    "share_reused": Text(
        "以前のロックで使われた誓約がもう一度ロックされたため、このロールの立会いは完全ではありません。",
        "It locks a pledge that an earlier lock spent, so its roll is not fully witnessed.",
    ),
    "wrong_intent": Text(
        "コマンド、条件またはノンスが、ロックされたものと違います。",
        "Its command, terms or nonce are not the ones that were locked.",
    ),
    "lock_abandoned": Text(
        "ロックされたロールが、振られないままエントリ{by}で破棄されました。バックアップからの復元で起こりますが、"
        "ホストが結果を見て捨てた可能性も否定できません。",
        "This locked roll was given up at entry {by}. Restoring a backup does that, "
        "but so could a host who disliked the dice.",
    ),
    "lock_open": Text(
        "ロックされたロールが振られないまま、ログが終わっています。新しいアーカイブでも同じなら、ロールは捨てられています。",
        "The log ends before this locked roll is made. If a later archive does too, the roll was dropped.",
    ),
    # Reveals
    "wrong_reveal": Text(
        "公開された内容が、エントリ{target}に封印されていたものと一致しません。",
        "What it reveals is not what was sealed in entry {target}.",
    ),
    "unbound_reveal": Text(
        "エントリ{by}で公開されたこのロールは、当時のコミットメント・シェア・ロックと一致しません。",
        "Revealed at entry {by}, this roll does not match the commitment, shares and lock of its time.",
    ),
    # Archives
    "bad_line": Text("{line}行目をエントリとして読めません（{cause}）。", "Line {line} is not an entry ({cause})."),
    "long_line": Text("{line}行目が上限の{limit} MiBを超えています。", "Line {line} is over the limit of {limit} MiB."),
    "cut_off": Text(
        "アーカイブがエントリ{last}の後（{line}行目）で途切れていて、署名付きのチェックポイントがありません。",
        "The archive is cut off after entry {last} (line {line}): its signed checkpoint is missing.",
    ),
    "past_checkpoint": Text(
        "チェックポイントの後（{line}行目）に、署名されていない内容があります。",
        "Line {line} comes after the checkpoint, so nothing signs it.",
    ),
    "wrong_checkpoint": Text(
        "チェックポイント（エントリ{signed}）が、最後のエントリ{last}と一致しません。",
        "The checkpoint, for entry {signed}, does not match the last entry, {last}.",
    ),
    "bad_signature": Text(
        "チェックポイントの署名が、アーカイブの鍵によるものではありません。",
        "The checkpoint is not signed by the archive's key.",
    ),
}
