import { signal } from "@preact/signals";
import type { CatalogueState, Product, Variant } from "../../core/wire";
import { api } from "../http";
import { locale } from "../preferences";
import { w } from "./words";

/** A shop with no products sees nothing of them outside their own page. */
export const catalogue = signal<CatalogueState | undefined>(undefined);

export async function refreshCatalogue(): Promise<CatalogueState> {
  return (catalogue.value = await api.get<CatalogueState>("catalogue"));
}

export function money(amount: string | undefined, currency = "CNY"): string {
  if (amount === undefined) return "";
  const digits = { minimumFractionDigits: Number(amount) % 1 ? 2 : 0, maximumFractionDigits: 4 };
  const sign = /^[A-Z]{3}$/.test(currency)
    ? ({ style: "currency", currency, currencyDisplay: "narrowSymbol" } as const)
    : {};
  return new Intl.NumberFormat(locale(), { ...sign, ...digits }).format(Number(amount));
}

const formsOf = (product: Product) => (product.variants?.length ? product.variants : [product]);

export function priceRange(product: Product, currency?: string, which: "price" | "member_price" = "price"): string {
  const prices = formsOf(product)
    .flatMap((form) => form[which] ?? product[which] ?? [])
    .sort((a, b) => Number(a) - Number(b));
  return [...new Set([prices[0], prices.at(-1)].map((price) => money(price, currency)))].join("–");
}

export function stockOf({ stock, in_stock }: Product | Variant): string {
  if (stock === 0 || (stock === undefined && in_stock === false)) return w.soldOut;
  return stock?.toLocaleString(locale()) ?? (in_stock ? w.inStock : "");
}

export function totalStock(product: Product): string {
  const levels = formsOf(product).map((form) => (stockOf(form) ? form : product));
  if (levels.every(({ stock }) => stock !== undefined)) {
    return stockOf({ ...product, stock: levels.reduce((sum, { stock = 0 }) => sum + stock, 0) });
  }
  const words = levels.map(stockOf);
  if (words.every((word) => word === w.soldOut)) return w.soldOut;
  return words.some((word) => word && word !== w.soldOut) ? w.inStock : "";
}

export const labelOf = (variant: Variant) => Object.values(variant.options).join(" ");

/** Every fact of a product by its name, as staff read it. */
export function factsOf(product: Product, currency?: string): [string, string][] {
  const variant = (each: Variant): [string, string] => [
    labelOf(each),
    [
      money(each.price, currency),
      each.member_price && `${w.columns.member_price} ${money(each.member_price, currency)}`,
      stockOf(each) && `${w.columns.stock} ${stockOf(each)}`,
      each.id,
    ]
      .filter(Boolean)
      .join(" · ") || "—",
  ];
  const facts: [string, string | undefined][] = [
    [w.columns.name, product.name],
    [w.columns.category, product.category],
    [w.columns.price, priceRange(product, currency)],
    [w.columns.member_price, priceRange(product, currency, "member_price")],
    [w.columns.stock, totalStock(product)],
    [w.columns.promotion, product.promotion],
    [w.columns.description, product.description],
    ...Object.entries(product.attributes ?? {}),
    ...(product.variants ?? []).map(variant),
    [w.columns.link, product.link],
    [w.columns.picture, product.picture],
  ];
  return facts.filter((fact): fact is [string, string] => !!fact[1]);
}
