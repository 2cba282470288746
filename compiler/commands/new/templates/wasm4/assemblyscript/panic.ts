{{report}}

@external("env", "traceUtf8")
declare function log(text: usize, size: usize): void;
