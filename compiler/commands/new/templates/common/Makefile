NAME = {{name}}
TITLE = {{name}}
# C files that declare your own host classes.
HOSTS =
# Options for the game, as in: make run ARGS="--seed 7"
ARGS =
# Further options for building it, such as --icon icon.png
CARTC_OPTIONS ?=

CARTC = cartc
API = --console {{console}} $(addprefix --host ,$(HOSTS))
BUILD = $(API) --title "$(TITLE)" $(CARTC_OPTIONS)
CART = $(NAME).wasm
BINDINGS = {{console}}.{{extension}}

.PHONY: all run watch record test update package clean
.DELETE_ON_ERROR:

all: $(CART)

{{rules}}

$(BINDINGS): $(HOSTS) $(if $(HOSTS),build/bindings.d) Makefile
	@mkdir -p build
	$(CARTC) sdk $(API) --lang {{language}} -o $@ --depfile build/bindings.d

# The .d files list the headers that each target was made from.
build/bindings.d:
include $(wildcard build/*.d)

run: $(CART)
	$(CARTC) run $(BUILD) $(CART) -- $(ARGS)

watch: $(CART)
	$(CARTC) run --watch $(BUILD) $(CART) -- $(ARGS)

REPLAY = replays/$(shell date +%Y%m%d-%H%M%S).replay
record: $(CART)
	$(CARTC) run $(BUILD) $(CART) -- --record "$(REPLAY)" $(ARGS)

test: $(CART)
	$(CARTC) test $(BUILD) $(CART) replays

update: $(CART)
	$(CARTC) test --update $(BUILD) $(CART) replays

package: $(CART)
	$(CARTC) package $(BUILD) $(CART) -o $(NAME).tar.gz

clean:
	rm -rf build $(CART) $(NAME).tar.gz
