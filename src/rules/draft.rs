use std::path::PathBuf;

use crate::command::Command;
use crate::settings::Settings;
use crate::shims::{Overlay, store};
use crate::toolchain::Toolchain;

/// The next attempt, as the repairs so far have shaped it.
#[derive(Clone)]
pub struct Draft<'a> {
    pub command: Command,
    /// Becomes the first `-I`, so `-include NAME` finds a header added here too.
    pub headers: Overlay,
    /// Each is printed after the repair's own line.
    pub warnings: Vec<String>,
    pub settings: &'a Settings,
}

impl<'a> Draft<'a> {
    pub fn new(command: Command, settings: &'a Settings) -> Self {
        Self { command, headers: Overlay::default(), warnings: Vec::new(), settings }
    }

    pub fn toolchain(&self) -> Toolchain<'_> {
        Toolchain { command: &self.command, settings: self.settings }
    }

    /// Writes files to a folder of their own, whose path is safe in any flag. Scripts become executable.
    pub fn unpack<'f>(&self, files: impl IntoIterator<Item = (&'f str, String)>) -> Option<PathBuf> {
        let files = files.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect();
        store::unpack(&files, self.settings).ok()
    }

    /// The text of a script that runs `cudashim --adapter WORDS… "$@"`.
    pub fn adapter_script(&self, words: &[&str]) -> Option<String> {
        let program = std::env::current_exe().ok()?;
        // After an upgrade in mid-build the kernel marks our old path, where the new program now is.
        let program = program.to_str()?.trim_end_matches(" (deleted)");
        let line = shell_words::join([program, "--adapter"].iter().chain(words));
        Some(format!("#!/bin/sh\nexec {line} \"$@\"\n"))
    }
}
