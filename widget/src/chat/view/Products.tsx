import type { ComponentChildren } from "preact";
import { webAddress } from "../../core/products";
import type * as wire from "../../core/wire";
import type { Shown } from "../state/timeline";
import type { ChatProps } from "./props";

function Photo({ picture }: wire.ProductCard) {
  const src = webAddress(picture);
  // Shops' picture hosts often refuse requests that come from another site.
  return src ? (
    <img src={src} alt="" referrerpolicy="no-referrer" onError={({ currentTarget }) => (currentTarget.hidden = true)} />
  ) : null;
}

/** A reply's cards, or its comparison with a column for each of them. */
export function Products({ chat, words, message }: ChatProps & { message: Shown }) {
  const { products = [], comparison, seq, session_id } = message;

  function opening({ id, link }: wire.ProductCard, look: string, content: ComponentChildren) {
    const href = webAddress(link);
    const note = ({ button }: MouseEvent) => button < 2 && !session_id && chat.noteClick(seq, id);
    return href ? (
      <a class={look} href={href} target="_blank" rel="noopener" onClick={note} onAuxClick={note}>
        {content}
      </a>
    ) : (
      <div class={look}>{content}</div>
    );
  }

  const price = (card: wire.ProductCard) => (
    <span class="offer">
      {card.price && <strong>{card.price}</strong>} {card.list_price && <s>{card.list_price}</s>}{" "}
      {card.in_stock === false && <span class="tag">{words.soldOut}</span>}
    </span>
  );

  const hasPrices = comparison?.some(({ values }) =>
    products.every(({ price }, at) => values[at]?.includes(price ?? "")),
  );

  return comparison ? (
    <div class="card compared" role="group" aria-label={words.comparison} tabIndex={0}>
      <table>
        <tr>
          <td />
          {products.map((card) => (
            <th scope="col">
              {opening(card, "heading", [<Photo {...card} />, <b>{card.name}</b>, !hasPrices && price(card)])}
            </th>
          ))}
        </tr>
        {comparison.map(({ label, values }) => (
          <tr>
            <th scope="row">{label}</th>
            {values.map((value) => (
              <td>{value || "—"}</td>
            ))}
          </tr>
        ))}
      </table>
    </div>
  ) : (
    <div class="card products">
      {products.map((card) =>
        opening(card, "choice product", [
          <Photo {...card} />,
          <span class="about">
            <b>{card.name}</b> {card.note && <span class="note">{card.note}</span>} {price(card)}{" "}
            {card.promotion && <span class="tag deal">{card.promotion}</span>}
          </span>,
        ]),
      )}
    </div>
  );
}
