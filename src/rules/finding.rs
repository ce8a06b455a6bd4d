use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::prose::printable;

const MOST_LINES: usize = 8;

/// What a rule makes of one error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    /// One line, with this build's own names and versions.
    pub cause: String,
    pub facts: Vec<(&'static str, String)>,
    /// What to do by hand.
    pub fix: String,
    /// What the rule's repair is to be given; `None` if this one can only be explained.
    pub subjects: Option<Vec<String>>,
    /// A rule's findings fold into one unless their keys differ.
    pub key: String,
    pub source_fixes: Vec<SourceFix>,
    /// The hint is right even where the repair was tried and did not help.
    pub outlasts_repair: bool,
}

/// The same repair as a change to the project, for `cudashim report --patch`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum SourceFix {
    /// `file` needs `#include <header>` by `line`.
    Include { file: String, line: u32, header: String },
    /// In `file`, first at `line`, `old` is now spelled `new`.
    Rename { file: String, line: u32, old: String, new: String },
}

impl SourceFix {
    pub fn file(&self) -> &str {
        let (Self::Include { file, .. } | Self::Rename { file, .. }) = self;
        file
    }
}

impl Finding {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), ..Self::default() }
    }

    /// Adds a labelled line between the cause and the fix.
    pub fn fact(mut self, label: &'static str, text: impl Into<String>) -> Self {
        self.facts.push((label, text.into()));
        self
    }

    pub fn fact_if(self, label: &'static str, text: Option<impl Into<String>>) -> Self {
        text.into_iter().fold(self, |finding, text| finding.fact(label, text))
    }

    /// Marks it as one that the rule's repair mends, with no subjects.
    pub fn repairable(self) -> Self {
        self.repairable_with(None::<String>)
    }

    pub fn repairable_with(self, subjects: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { subjects: Some(subjects.into_iter().map(Into::into).collect()), ..self }
    }

    /// Keeps it apart from the same rule's findings about something else.
    pub fn about(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    pub fn source_fix(mut self, fix: SourceFix) -> Self {
        self.source_fixes.push(fix);
        self
    }

    /// Whether two findings of one rule are of the same cause.
    pub fn folds_with(&self, other: &Self) -> bool {
        self.key == other.key && self.subjects.is_some() == other.subjects.is_some()
    }

    /// Takes in another finding of the same cause.
    pub fn absorb(&mut self, other: Self) {
        if let Some(subjects) = &mut self.subjects {
            add_new(subjects, other.subjects.into_iter().flatten());
        }
        add_new(&mut self.source_fixes, other.source_fixes);
    }

    /// `hint[rule]: …` and its lines. `alternative` is what cudashim could do in place of the fix.
    pub fn hint(&self, rule: &str, alternative: Option<&str>) -> String {
        let endings: Vec<_> =
            [("fix", self.fix.as_str())].into_iter().chain(alternative.map(|text| ("or", text))).collect();
        let facts = self.facts.iter().map(|(label, text)| (*label, text.as_str())).take(MOST_LINES - 1 - endings.len());
        let lines: Vec<_> = facts.chain(endings).filter(|(_, text)| !text.is_empty()).collect();
        let width = lines.iter().map(|(label, _)| label.len() + 1).fold(8, usize::max);
        let mut hint = format!("hint[{rule}]: {}", printable(&self.cause));
        for (label, text) in lines {
            let label = if label.is_empty() { String::new() } else { format!("{label}:") };
            let _ = write!(hint, "\n  {label:width$} {}", printable(text));
        }
        hint
    }
}

pub fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
