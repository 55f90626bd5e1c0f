import { useRef, useState } from "preact/hooks";
import { newClientId } from "../../core/calls";
import type { Product, ProductList } from "../../core/wire";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { explain } from "../failure";
import { api } from "../http";
import { SearchBox } from "../studio/Toolbar";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/useLoad";
import { useSettled } from "../ui/useSettled";
import { ProductDialog, Stock } from "./List";
import { catalogue, priceRange, refreshCatalogue } from "./state";
import { w } from "./words";

const SHOWN = 6;

/** Beside a conversation: look a product up, and send its card. */
export function ProductsPanel({ opened }: { opened: Opened }) {
  const { me } = useDesk();
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState<Product>();
  // A card whose answer was lost is sent again under the same id.
  const unanswered = useRef(new Map<string, string>()).current;
  const q = useSettled(typed.trim(), 250);
  useLoad(refreshCatalogue, []);
  const found = useLoad(
    () => api.get<ProductList>(`products?limit=${SHOWN}&q=${encodeURIComponent(q)}`),
    [q],
    q !== "",
  );
  if (!catalogue.value?.products) return null;

  async function send(product_id: string) {
    const client_id = unanswered.get(product_id) ?? newClientId();
    unanswered.set(product_id, client_id);
    await api.post(`conversations/${encodeURIComponent(opened.id)}/products`, { client_id, product_id });
    unanswered.delete(product_id);
  }

  const items = q ? found.value?.items : undefined;
  return (
    <section>
      <h3>{w.page}</h3>
      <SearchBox label={w.search} onInput={setTyped} />
      {q && found.error !== undefined && <p class="notice bad">{explain(found.error)}</p>}
      {items?.length === 0 && <p class="muted">{w.noMatch}</p>}
      {items?.map((product) => (
        <div key={product.id} class="product-found">
          <div>
            <button class="product-name" onClick={() => setShown(product)}>
              {product.name}
            </button>
            <small>
              {priceRange(product, found.value?.currency)} · {w.columns.stock} <Stock of={product} />
            </small>
          </div>
          {opened.row.value?.agent_id === me.id && (
            <Button small label={w.sendCard(product.name)} onClick={() => send(product.id)}>
              {w.send}
            </Button>
          )}
        </div>
      ))}
      {shown && <ProductDialog product={shown} onClose={() => setShown(undefined)} />}
    </section>
  );
}
