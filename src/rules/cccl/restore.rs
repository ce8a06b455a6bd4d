//! What the two rules that bring back removed names share.

use super::advice::Advice;
use super::catalogue::Removed;
use super::library::{self, Library};
use super::mention;
use crate::diagnostics::Diagnostic;
use crate::prose::some_of;
use crate::rules::{Draft, Failure, Finding, SourceFix};

const MOST_NAMED: usize = 6;
/// The one header that does not need CCCL 3 or C++17.
const PINNED_ALLOCATOR: &str = "thrust/system/cuda/experimental/pinned_allocator.h";

pub struct Shims {
    pub folder: &'static str,
    /// How the library's headers start: `cub/`.
    pub library: &'static str,
    /// The wrappers, and all that they include.
    pub shared: &'static [&'static str],
}

impl Shims {
    pub fn recognise(&self, error: &Diagnostic, failure: &Failure) -> Option<Finding> {
        let removed = mention::removed_in(error, failure).filter(|removed| self.restores(removed))?;
        if removed.header != PINNED_ALLOCATOR && !library::is_third(failure) {
            return None;
        }
        let finding = Finding::new(removed.cause(), removed.fix()).repairable_with([removed.name]);
        Some(rename(removed, error, failure).into_iter().fold(finding, Finding::source_fix))
    }

    pub fn apply(&self, draft: &mut Draft, subjects: &[String]) -> Option<String> {
        let version = Library::of(draft.toolchain())?.version;
        let is_needed = |removed: &Removed| {
            let is_usable = version >= library::THIRD || removed.header == PINNED_ALLOCATOR;
            self.restores(removed) && version >= removed.library && is_usable
        };
        let needed: Vec<_> = subjects.iter().filter_map(|name| Removed::named(name)).filter(is_needed).collect();
        // A header comes back only when it is asked for, or `__has_include` would change its answer.
        let headers = needed.iter().filter(|removed| removed.is_header()).map(|removed| removed.name);
        let shared = if needed.iter().all(|removed| removed.header == PINNED_ALLOCATOR) { &[] } else { self.shared };
        for name in headers.chain(shared.iter().copied()) {
            draft.headers.add_from(self.folder, name)?;
        }
        (!needed.is_empty())
            .then(|| format!("restored {}", some_of(needed.iter().map(Removed::shown), MOST_NAMED, ", ")))
    }

    fn restores(&self, removed: &Removed) -> bool {
        removed.header.starts_with(self.library) && removed.is_restored()
    }
}

fn rename(removed: Removed, error: &Diagnostic, failure: &Failure) -> Option<SourceFix> {
    let (Advice::Renamed(new), place) = (removed.advice(), error.location.as_ref()?) else { return None };
    let line = failure.source_line(error)?;
    let is_spelled_plainly = line.contains(removed.name) && !line.contains(&format!("::{}", removed.name));
    let (file, old, new) = (place.file.clone(), removed.name.to_owned(), new.to_owned());
    is_spelled_plainly.then_some(SourceFix::Rename { file, line: place.line, old, new })
}
