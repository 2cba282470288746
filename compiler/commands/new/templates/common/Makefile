# Builds the cart. All that cartc needs to know is in cart.ini.
NAME = {{name}}
# Options for the game, as in: make run ARGS="--seed 7"
ARGS =
# Further options for cartc, such as -O0
CARTC_OPTIONS ?=

CARTC ?= cartc
CART = $(NAME).wasm
BINDINGS = {{bindings}}

.PHONY: all run watch record test update package clean
.DELETE_ON_ERROR:

all: $(CART)

{{rules}}

$(BINDINGS): cart.ini build/bindings.d
	@mkdir -p build
	$(CARTC) sdk -o $@ --depfile build/bindings.d

# This lists the host files and headers that the bindings were made from.
build/bindings.d:
include $(wildcard build/bindings.d)

run:
	$(CARTC) run $(CARTC_OPTIONS) -- $(ARGS)

watch:
	$(CARTC) run --watch $(CARTC_OPTIONS) -- $(ARGS)

REPLAY = replays/$(shell date +%Y%m%d-%H%M%S).replay
record:
	$(CARTC) run $(CARTC_OPTIONS) -- --record "$(REPLAY)" $(ARGS)

test package:
	$(CARTC) $@ $(CARTC_OPTIONS)

update:
	$(CARTC) test --update $(CARTC_OPTIONS)

clean:
	rm -rf build $(CART) $(CART).map $(NAME)*.tar.gz $(NAME)*.zip
