//! The config file, whole and narrowed to one command's pins.
#![no_main]

use std::io::Read;
use std::path::Path;

use cudashim::settings::config::Config;
use cudashim::settings::narrow::narrow;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = Path::new("/nonexistent/config.toml");
    let (head, tail) = text.as_bytes().split_at(text.len() / 2);
    let narrowed = narrow(head.chain(tail), &[Path::new("src/a.cpp")]);
    if let (Ok(whole), Some(Ok(narrowed))) =
        (Config::parse(text, path), narrowed.map(|(text, _)| Config::parse(&text, path)))
    {
        let kept = |config: Config| {
            let pins: Vec<_> = config.pins.into_iter().filter(|pin| pin.file.ends_with("a.cpp")).collect();
            (pins, config.site_rules.len(), config.programs)
        };
        assert_eq!(kept(whole), kept(narrowed));
    }
});
