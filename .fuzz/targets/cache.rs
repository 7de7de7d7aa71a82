#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| uttt_fuzz::cache(bytes.len() % 8 != 7, bytes));
