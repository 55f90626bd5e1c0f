import { useState } from "preact/hooks";
import type { Product, ProductList } from "../../core/wire";
import { download } from "../download";
import { language } from "../preferences";
import { studioIcons } from "../studio/icons";
import { SearchBox, Toolbar } from "../studio/Toolbar";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { icons } from "../ui/icons";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { More, usePaged } from "../ui/usePaged";
import { useSettled } from "../ui/useSettled";
import { catalogue, factsOf, priceRange, totalStock } from "./state";
import { w } from "./words";

export const TAG = "M3 4h8l10 10-7 7L4 11zM8 8v.01";

const sheet = (template: boolean) =>
  download(`catalogue/export?language=${language.value}&template=${String(template)}`, "products.xlsx");

export function Stock({ of }: { of: Product }) {
  const stock = totalStock(of);
  return stock === w.soldOut ? <Badge tone="warn">{stock}</Badge> : <>{stock}</>;
}

export function ProductDialog({ product, onClose }: { product: Product; onClose: () => void }) {
  return (
    <Dialog title={product.name} onClose={onClose}>
      <Facts of={[[w.columns.id, product.id], ...factsOf(product, catalogue.value?.currency).slice(1)]} />
    </Dialog>
  );
}

export function List() {
  const [typed, setTyped] = useState("");
  const [opened, setOpened] = useState<Product>();
  const state = catalogue.value;
  const found = usePaged<ProductList>("products", { q: useSettled(typed, 250) }, [state?.version]);
  if (state && !state.products) {
    return (
      <Empty icon={TAG} title={w.none} hint={w.noneHint}>
        <Button icon={studioIcons.download} onClick={() => sheet(true)}>
          {w.template}
        </Button>
      </Empty>
    );
  }
  const name = (product: Product) => (
    <>
      <button class="product-name" onClick={() => setOpened(product)}>
        {product.name}
      </button>{" "}
      {!!product.variants?.length && <small>{w.variants(product.variants.length)}</small>}
    </>
  );
  return (
    <>
      <Toolbar>
        <SearchBox label={w.search} onInput={setTyped} />
        {state && <small>{w.count(state.products)}</small>}
        <Button icon={studioIcons.download} onClick={() => sheet(false)}>
          {w.export}
        </Button>
      </Toolbar>
      {state?.live && <p class="notice">{w.live}</p>}
      <Loaded from={found}>
        {({ items, currency }) =>
          items.length ? (
            <Table
              label={w.tabs.list}
              rows={items}
              rowKey={(product) => product.id}
              columns={[
                { title: w.columns.name, cell: name },
                { title: w.columns.id, kind: "minor", cell: (product) => product.id },
                { title: w.columns.category, kind: "minor", cell: (product) => product.category },
                { title: w.columns.promotion, kind: "minor", cell: (product) => product.promotion },
                { title: w.columns.price, kind: "number", cell: (product) => priceRange(product, currency) },
                { title: w.columns.stock, kind: "number", cell: (product) => <Stock of={product} /> },
              ]}
            />
          ) : (
            <Empty icon={icons.search} title={w.noMatch} />
          )
        }
      </Loaded>
      <More of={found} />
      {opened && <ProductDialog product={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
