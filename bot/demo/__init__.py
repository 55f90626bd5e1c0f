"""A small fictional shop, served by `kefu serve --demo`."""
