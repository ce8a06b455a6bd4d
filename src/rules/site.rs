//! A rule from the config file: a regex, then a hint, flags or a header.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::anyhow;
use regex::bytes::{Regex, RegexBuilder};

use super::{Draft, Finding};
use crate::command::shell_line;
use crate::diagnostics::Diagnostic;

pub struct SiteRule {
    pub id: String,
    pub pattern: String,
    /// The file, line and key of the pattern.
    place: String,
    pub hint: Option<String>,
    pub flags: Vec<String>,
    pub header: Option<PathBuf>,
    /// Compiled at the first failure, never for a compile that passes.
    regex: OnceLock<Result<Regex, regex::Error>>,
}

impl SiteRule {
    pub fn new(
        id: String,
        pattern: String,
        place: String,
        hint: Option<String>,
        flags: Vec<String>,
        header: Option<PathBuf>,
    ) -> Self {
        Self { id, pattern, place, hint, flags, header, regex: OnceLock::new() }
    }

    pub fn regex(&self) -> anyhow::Result<&Regex> {
        let regex = self.regex.get_or_init(|| RegexBuilder::new(&self.pattern).unicode(false).build());
        regex
            .as_ref()
            .map_err(|error| anyhow!("{}: {}", self.place, error.to_string().lines().last().unwrap_or_default()))
    }

    pub(super) fn recognise(&self, error: &Diagnostic) -> Option<Finding> {
        let regex = self.regex().ok()?;
        let place = error.location.as_ref().map_or_else(String::new, |location| format!("{location}: "));
        let flag = error.flag.as_ref().map_or_else(String::new, |flag| format!(" [{flag}]"));
        let whole = format!("{place}error: {}{flag}", error.message);
        if !regex.is_match(error.message.as_bytes()) && !regex.is_match(whole.as_bytes()) {
            return None;
        }
        let fix = self.hint.clone().unwrap_or_else(|| format!("add {}", shell_line(&self.words())));
        let finding = Finding::new(format!("your site knows this error: {}", error.message), fix);
        Some(if self.words().is_empty() { finding } else { finding.repairable() })
    }

    /// Only the config's own text becomes a flag: nothing that the regex matched does.
    pub(super) fn apply(&self, draft: &mut Draft) -> Option<String> {
        let words = Some(self.words()).filter(|words| !words.is_empty())?;
        draft.command.append(&words);
        Some(format!("added {}", shell_line(&words)))
    }

    fn words(&self) -> Vec<String> {
        let include = self.header.iter().flat_map(|header| ["-include".to_owned(), header.display().to_string()]);
        self.flags.iter().cloned().chain(include).collect()
    }
}
