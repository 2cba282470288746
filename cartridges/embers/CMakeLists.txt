add_bundled_cart(embers CONSOLE grid MODULES dungeon.wat embers.wat)
