add_bundled_cart(owlets CONSOLE wasm4 SOURCES main.c nights.c sounds.c sprites.c view.c world.c)
