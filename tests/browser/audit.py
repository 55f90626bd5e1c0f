"""Accessibility, as axe-core sees it."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "widget/node_modules/axe-core/axe.min.js"


async def serious_faults(page, within="html"):
    """One line for each serious or critical fault under the selector."""
    if not AXE.exists():
        pytest.skip("Install Node and run `npm ci` in widget/, for axe-core.")
    # Evaluated, since the page's CSP would block a script tag.
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    found = await page.evaluate("within => axe.run(within, {resultTypes: ['violations'], preload: false})", within)
    return [
        f"{fault['id']} at {node['target']}: {node['failureSummary']}"
        for fault in found["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
