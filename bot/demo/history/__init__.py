"""The demo's history: two weeks of made-up customers, played through the real graph."""
