import { useState } from "preact/hooks";
import { useImage } from "../../core/files";
import { useDesk } from "../desk/desk";
import { BASE } from "../http";
import { t } from "../text/catalogue";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";

const LONG_SIDE_PX = 240;

/** With its size known it holds its room while loading; without, it is a small square. A click enlarges it. */
export function Picture({ id, width, height }: { id: string; width?: number; height?: number }) {
  const { url, failed, gone, retry } = useImage(BASE, useDesk().token, id);
  const [large, setLarge] = useState(false);
  const fault = gone ? t.fileGone : failed ? t.imageFailed : undefined;
  const size =
    width && height
      ? {
          width: `${width * Math.min(1, LONG_SIDE_PX / Math.max(width, height))}px`,
          aspectRatio: `${width} / ${height}`,
        }
      : undefined;
  return (
    <>
      <button
        type="button"
        class="picture"
        style={size}
        aria-label={fault ?? t.enlarge}
        title={fault}
        onClick={failed ? retry : () => setLarge(true)}
      >
        {url ? (
          <img src={url} alt={t.image} />
        ) : (
          <Icon path={gone ? icons.trash : failed ? icons.refresh : icons.image} />
        )}
      </button>
      {large && url && (
        <Dialog wide title={t.image} onClose={() => setLarge(false)}>
          <img class="enlarged" src={url} alt={t.image} />
        </Dialog>
      )}
    </>
  );
}
