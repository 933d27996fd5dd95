"""Character files in the shapes that other tools save."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def ccfolia(status=(), params=(), **data):
    """`status` holds (label, value, max) and `params` holds (label, value)."""
    data["status"] = [dict(zip(("label", "value", "max"), item, strict=False)) for item in status]
    data["params"] = [{"label": label, "value": value} for label, value in params]
    return json.dumps({"kind": "character", "data": {"name": "アキ"} | data}, ensure_ascii=False, indent=1).encode()


def udonarium(name="ユキ", more=""):
    return f"""<character location.name="table">
  <data name="character">
    <data name="image"><data type="image" name="imageIdentifier">abc</data></data>
    <data name="common"><data name="name">{name}</data><data name="size">1</data></data>
    <data name="detail">
      <data name="リソース">
        <data type="numberResource" currentValue="4" name="HP">12</data>
        <data type="numberResource" currentValue="" name="MP">6</data>
        <data type="numberResource" currentValue="30" name="弾"></data>
      </data>
      <data name="能力"><data name="敏捷">８</data><data type="note" name="経歴">元記者
R&amp;D</data></data>
      <data name="技能"><data name="調査">3</data><data name="料理">2</data></data>{more}
    </data>
  </data>
  <chat-palette dicebot="">１ｄ１０＋｛敏捷｝＋{{運}}　{{name}}の番
//運=1</chat-palette>
</character>""".encode()


def room(*characters):
    return b'<?xml version="1.0" encoding="UTF-8"?>\n<room><game-table/>' + b"".join(characters) + b"</room>"


def zipped(members, method=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, method)
    return file.getvalue()
