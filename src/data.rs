//! The tables in `data/`.

/// The text of one of them. As a static it has a section of its own, away from the constants of a passing call.
macro_rules! table {
    ($name:literal) => {{
        const TEXT: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/", $name));
        static BYTES: [u8; TEXT.len()] = *TEXT.as_bytes().first_chunk().unwrap();
        // SAFETY: these are the bytes of a `str`.
        unsafe { std::str::from_utf8_unchecked(&BYTES) }
    }};
}

pub(crate) use table;
