//! Reports a panic's message, which WebAssembly would otherwise lose.
const std = @import("std");

/// Zig does not tell its handler where the panic was. The backtrace of `cartc debug` does.
pub fn handle(message: []const u8, _: ?*std.builtin.StackTrace, _: ?usize) noreturn {
    report(message, null);
    @trap();
}

/// Panics with the place too: `at(@src(), "no such level")`.
pub fn at(place: std.builtin.SourceLocation, message: []const u8) noreturn {
    report(message, place);
    @trap();
}

{{report}}
