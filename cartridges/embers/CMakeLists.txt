add_bundled_cart(embers CONSOLE grid MODULES embers.wat rules.wat)
