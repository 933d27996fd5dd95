import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useModal } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { openDialog } from "../ui/overlays";
import { usePictureInSight } from "../ui/usePicture";
import type { Size } from "../wire/types";
import { t } from "../words";

interface Props {
  id: string;
  size?: Size;
  label?: string | undefined;
}

/** Fills a box whose size the CSS gives, so that nothing moves as it arrives. It is fetched once it is in sight. */
export function Picture({ id, size = "medium", label = "" }: Props) {
  const { url, missing, box } = usePictureInSight(id, size);
  return (
    <span ref={box} class={`picture ${url ? "" : "empty"}`}>
      {url ? <img src={url} alt={label} /> : <Icon name="picture" />}
      {missing && t("画像を表示できません", "Picture not available")}
    </span>
  );
}

/** A picture that opens large. */
export function ZoomablePicture(props: Props) {
  return (
    <button
      type="button"
      class="zoomable"
      aria-label={t("画像を拡大", "Open the picture")}
      onClick={() => openPicture(props.id, props.label)}
    >
      <Picture {...props} />
    </button>
  );
}

/** `tools` draws more buttons for the viewer's bar. */
export function openPicture(id: string, label = "", tools?: (close: () => void) => ComponentChildren): void {
  openDialog((close) => (
    <Viewer id={id} label={label} close={close}>
      {tools?.(close)}
    </Viewer>
  ));
}

function Viewer({ id, label, close, children }: Props & { close: () => void; children: ComponentChildren }) {
  const [zoomed, setZoomed] = useState(false);
  return (
    <dialog class="viewer" aria-label={label || t("画像", "Picture")} {...useModal(close)}>
      <div class="viewer-bar">
        <b>{label}</b>
        {children}
        <IconButton icon="close" label={t("閉じる", "Close")} onClick={close} />
      </div>
      <div class={`viewer-stage ${zoomed ? "zoomed" : ""}`}>
        <button
          type="button"
          aria-label={t("原寸で表示", "Show at full size")}
          aria-pressed={zoomed}
          onClick={() => setZoomed(!zoomed)}
        >
          <Picture id={id} size="full" label={label} />
        </button>
      </div>
    </dialog>
  );
}
