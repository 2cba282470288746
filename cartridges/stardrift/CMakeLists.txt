add_bundled_cart(stardrift CONSOLE vectron SOURCES
  draw.c effects.c main.c maths.c pickups.c rocks.c saucer.c score.c screens.c ship.c shots.c
  sound.c text.c)
