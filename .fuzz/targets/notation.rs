#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&options, text)) = bytes.split_last() {
        uttt_fuzz::notation(options, text);
    }
});
