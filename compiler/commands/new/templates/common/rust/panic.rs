//! Reports a panic's message and place, which WebAssembly would otherwise lose.

/// The console calls this before anything else.
#[no_mangle]
extern "C" fn _initialize() {
    std::panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = match payload.downcast_ref::<String>() {
            Some(text) => text,
            None => *payload.downcast_ref::<&str>().unwrap_or(&"panicked"),
        };
        if let Some(place) = panic.location() {
            report(message, place);
        }
    }));
}

{{report}}
