//! The config file, whole and narrowed to one command's pins.
#![no_main]

use std::path::Path;

use cudashim::settings::config::Config;
use cudashim::settings::pins::narrow;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let path = Path::new("/nonexistent/config.toml");
    let narrowed = narrow(text, &["-c".into(), "src/a.cpp".into()]).and_then(|text| Config::parse(&text, path).ok());
    if let (Ok(whole), Some(narrowed)) = (Config::parse(text, path), narrowed) {
        let kept = |config: Config| {
            let pins: Vec<_> = config.pins.into_iter().filter(|pin| pin.file.ends_with("a.cpp")).collect();
            (pins, config.site_rules.len(), config.programs)
        };
        assert_eq!(kept(whole), kept(narrowed));
    }
});
