add_bundled_cart(outbreak CONSOLE table
  SOURCES outbreak.c actions.c board.c describe.c game.c line.c names.c pile.c twister.c view.c)
