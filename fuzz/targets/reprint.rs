//! Feeds arbitrary bytes to the reader, the verifier and the printer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = gyre_reprint::check(bytes);
});
