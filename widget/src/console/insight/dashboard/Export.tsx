import { download } from "../../download";
import { language } from "../../preferences";
import { studioIcons } from "../../studio/icons";
import { Button } from "../../ui/Button";
import type { Filters } from "../filters";
import { w } from "../text";

export function Export({ report, query, name }: { report: string; query: Filters; name: string }) {
  const path = `reports/${report}.xlsx?${new URLSearchParams({ ...query, language: language.value }).toString()}`;
  return (
    <Button icon={studioIcons.download} onClick={() => download(path, `kefu-${name}.xlsx`)}>
      {w.exportSheet}
    </Button>
  );
}
