{{report}}

@external("env", "logFunction")
declare function logFunction(level: i32, text: usize, size: usize): void;

function log(text: usize, size: usize): void {
  logFunction(0, text, size); // LogLevel.Error
}
