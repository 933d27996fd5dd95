"""The notation in brief, for the page's help and for `takuroku roll --help`."""

from takuroku_events.text import Text

HELP: tuple[tuple[str, Text], ...] = (
    ("2D6+1", Text("6面ダイス2個の合計に1を足す", "Add up two six-sided dice, plus 1")),
    ("2D6+1>=7", Text("合計が7以上なら成功", "Succeed on a total of 7 or more")),
    ("1D100<=50 目星", Text("式のあとの言葉はコメント", "Words after the command are a comment")),
    ("S2D6", Text("先頭に S でシークレットダイス（自分とGMだけに見える）", "S in front: only you and the GM see it")),
    ("(2D6+1D4)*2", Text("かっこと四則演算", "Brackets and arithmetic")),
    ("3D6/2U", Text("割り算は切り捨て。U で切り上げ、R で四捨五入", "Division rounds down; U rounds up, R to nearest")),
    ("4D6KH3", Text("大きい3個を残す（KL は小さいほう、DH・DL は除く）", "Keep the highest 3 (also KL, DH and DL)")),
    ("3D6!", Text("最大の出目が出たらダイスを1個追加", "Each highest face adds a die")),
    ("4DF", Text("−1・0・+1 のダイス（D% は 1D100）", "Dice of −1, 0 and +1 (and D% is 1D100)")),
    ("3B6>=4", Text("4以上の出目を数える", "Count the dice that show 4 or more")),
    ("2R6>=5", Text("成功した数だけ振り足す", "Count successes, and roll again for each")),
    ("2U6[6]+1", Text("6が出たら振り足して加える", "A 6 adds another roll to that die")),
    ("D66", Text("十の位と一の位（D66A は昇順、D66D は降順）", "Tens and units (D66A ascending, D66D descending)")),
    ("5TY6", Text("出目ごとの個数（TZ は0個の出目も表示）", "Tally the faces (TZ also lists those that are missing)")),
    ("choice[A,B,C]", Text("項目から1つ選ぶ（choice2 なら2つ）", "Pick one item (choice2 picks two)")),
    ("C(7/2)", Text("計算だけする", "Calculate, with no dice")),
    ("x3 2D6", Text("3回繰り返す", "Roll three times over")),
    (
        "/r 1D20 + 5",
        Text("/r や /roll を付けても振れる（/gmroll はシークレット）", "/r and /roll work too; /gmroll is secret"),
    ),
    ("… [[1D20+5]] …", Text("文の中でロールする", "Roll inside a sentence")),
    (":HP-3", Text("リソースを減らす（:HP+1D6 で増やす、:HP=5 で設定）", "Lower a resource (also :HP+1D6 and :HP=5)")),
    ("1D20+{HP}", Text("シートの値やパレットの変数を使う", "Use a value from the sheet, or a palette variable")),
)
