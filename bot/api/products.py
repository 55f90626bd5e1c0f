"""The catalogue. Changes are live at once, and each makes a version that can be brought back."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from aiohttp import web

from bot.catalogue import edits, store
from bot.desk.product_cards import send_card
from bot.faults import as_error
from bot.http.routing import Access, Call, Routes, read_body
from bot.insight.period import Period
from bot.insight.product_report import product_report
from bot.refusal import Refusal
from bot.store.paging import number_in, page_of
from bot.wire.agent import StaffSent
from bot.wire.paging import PageQuery
from bot.wire.products import (
    CardToSend,
    CatalogueSeen,
    CatalogueState,
    CatalogueVersions,
    ImportProgress,
    ImportUpdate,
    ProductEdits,
    ProductExport,
    ProductImportReport,
    ProductList,
    ProductListQuery,
    ProductReport,
    ProductUpload,
)
from bot.wire.reports import ReportQuery
from graph.shop import ShopUnavailable
from kb.catalogue.index import Catalogue
from kb.catalogue.product import Product
from kb.files.table import MAX_FILE_BYTES

T = TypeVar("T")

routes = Routes()

_MOST_FOUND = 200
# One, so that however many files arrive, chats keep the other threads.
_THREAD = ThreadPoolExecutor(1, "kefu-catalogue")


@routes.add("GET", "/catalogue", Access.STAFF)
async def get_catalogue(call: Call) -> CatalogueState:
    catalogue, goods = await _latest(call), call.context.dialogues.goods
    return CatalogueState(
        version=goods.version,
        products=len(catalogue or ()),
        currency=catalogue.currency if catalogue else None,
        live=goods.is_live,
    )


@routes.add("POST", "/catalogue/import", Access.ADMIN, raw_body="application/octet-stream", streams=ProductImportReport)
async def import_products(call: Call, query: ProductUpload) -> ProductImportReport | web.StreamResponse:
    """The body is the file itself, of any kind that `kefu products import` reads."""
    context, content = call.context, await read_body(call.request, MAX_FILE_BYTES)
    work = partial(edits.import_file, context.db, content, query, call.staff.name, context.settings.language)
    return await _with_progress(call, work) if query.progress else await _changing(call, work)


@routes.add("GET", "/catalogue/export", Access.ADMIN)
async def export_products(call: Call, query: ProductExport) -> web.Response:
    context = call.context
    work = partial(edits.export_file, context.db, query, context.settings.language)
    content = await asyncio.wrap_future(_THREAD.submit(work))
    headers = {"Content-Disposition": f'attachment; filename="products.{query.format}"', "Cache-Control": "no-store"}
    return web.Response(body=content, content_type="application/octet-stream", headers=headers)


@routes.add("GET", "/catalogue/versions", Access.ADMIN)
async def list_catalogue_versions(call: Call, query: PageQuery) -> CatalogueVersions:
    items, following = page_of(await call.context.db.read(store.versions), query)
    return CatalogueVersions(items=list(items), next=following)


@routes.add("POST", "/catalogue/versions/{version}/restore", Access.ADMIN)
async def restore_catalogue_version(call: Call, version: str, body: CatalogueSeen) -> CatalogueState:
    """Version 0 is the empty catalogue."""
    await _changing(call, partial(edits.restore, call.context.db, number_in(version), call.staff.name, body.version))
    return await get_catalogue(call)


@routes.add("GET", "/products", Access.STAFF)
async def list_products(call: Call, query: ProductListQuery) -> ProductList:
    """With `q`, the best 200 matches. The figures are the catalogue's own, not the shop's live ones."""
    if (catalogue := await _latest(call)) is None:
        return ProductList(items=[])
    found = await asyncio.to_thread(catalogue.search, query.q, _MOST_FOUND) if query.q.strip() else catalogue.products
    items, following = page_of(found, query)
    return ProductList(items=list(items), next=following, currency=catalogue.currency)


@routes.add("PATCH", "/products", Access.ADMIN)
async def change_products(call: Call, body: ProductEdits) -> CatalogueState:
    """All or nothing. Each call writes the whole catalogue again, so send many changes in one."""
    context = call.context
    await _changing(call, partial(edits.put, context.db, body, call.staff.name, context.settings.language))
    return await get_catalogue(call)


@routes.add("GET", "/products/{id}", Access.STAFF)
async def get_product(call: Call, id: str) -> Product:
    return (await _found(call, id))[0]


@routes.add("POST", "/conversations/{id}/products", Access.STAFF)
async def send_product_card(call: Call, id: str, body: CardToSend) -> StaffSent:
    """In one's own conversation, at its customer's price. A card has no figures that the shop could not confirm."""
    product, currency = await _found(call, body.product_id)
    try:
        quotes = await call.context.dialogues.goods.quotes([product.id])
    except ShopUnavailable:
        quotes = {}
    return await call.context.committer.commit(id, send_card, call.staff.id, id, body, product, currency, quotes)


@routes.add("GET", "/reports/products", Access.ADMIN)
async def read_product_report(call: Call, query: ReportQuery) -> ProductReport:
    context = call.context
    period = Period.of(query, context.settings.timezone)
    return await context.db.read(product_report, period, context.dialogues.goods.catalogue)


async def _latest(call: Call) -> Catalogue | None:
    """Another worker may have just changed it."""
    await call.context.dialogues.goods.refresh()
    return call.context.dialogues.goods.catalogue


async def _found(call: Call, product_id: str) -> tuple[Product, str]:
    catalogue = await _latest(call)
    if catalogue is None or (product := catalogue.get(product_id)) is None:
        raise Refusal("not_found", "there is no such product")
    return product, catalogue.currency


async def _changing(call: Call, work: Callable[[], T]) -> T:
    result = await asyncio.wrap_future(_THREAD.submit(work))
    await _latest(call)
    return result


async def _with_progress(
    call: Call, work: Callable[[Callable[[ImportProgress], None]], ProductImportReport]
) -> web.StreamResponse:
    """The request itself carries the progress, so it needs nothing shared between workers."""
    updates: asyncio.Queue[ImportUpdate] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def tell(progress: ImportProgress) -> None:
        loop.call_soon_threadsafe(updates.put_nowait, ImportUpdate(progress=progress))

    async def run() -> None:
        try:
            updates.put_nowait(ImportUpdate(report=await _changing(call, partial(work, tell))))
        except Exception as error:
            updates.put_nowait(ImportUpdate(error=as_error(error)))

    headers = {"Content-Type": "application/x-ndjson", "Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    response = web.StreamResponse(headers=headers)
    await response.prepare(call.request)
    running = asyncio.create_task(run())
    # An import goes on to its end when its caller has left.
    with contextlib.suppress(ConnectionError):
        while True:
            update = await updates.get()
            await response.write(f"{update.model_dump_json(exclude_none=True)}\n".encode())
            if not update.progress:
                break
    await running
    return response
