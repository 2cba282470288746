# The replays seat them in this order.
add_bundled_cart(walker CONSOLE arena SOURCES walker.c client.c)
add_bundled_cart(follower CONSOLE arena SOURCES follower.c client.c)
add_bundled_cart(explorer CONSOLE arena SOURCES explorer.c client.c)
