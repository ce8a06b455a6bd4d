use std::io::Read;

/// UTF-8 with no byte order mark, from UTF-8 or marked UTF-16. Other bytes pass as they are.
pub fn decoded(saved: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(saved)
}
