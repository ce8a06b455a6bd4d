//! The names that CUDA 12 and 13 removed or changed, as `scripts/cuda-api-table` found them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::diagnostics::Diagnostic;
use crate::rules::{Failure, Finding, Rule, SourceFix};
use crate::source::tokens::without_comments;
use crate::source::words::mentions;
use crate::toolchain::{Toolchain, Toolkit, Version};

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub name: &'static str,
    /// The id of the rule that deals with it, or `none`.
    pub rule: &'static str,
    pub is_removed: bool,
    /// The last compared release with the old form, and the first without.
    pub before: Version,
    pub since: Version,
    pub header: &'static str,
    advice: &'static str,
    /// Its replacement, or the argument counts of its old signatures; often empty.
    pub detail: &'static str,
}

static TABLE: &str = crate::data::table!("cuda-api-changes.tsv");

/// Where each name is in the table. Any undeclared name is looked up, so no more than this is made ready.
static PLACES: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
    let starts = || memchr::memchr_iter(b'\n', TABLE.as_bytes()).map(|end| end + 1);
    let mut places = FxHashMap::with_capacity_and_hasher(starts().count(), Default::default());
    let name = |at: usize| Some(&TABLE[at..at + memchr::memchr2(b'\t', b'\n', &TABLE.as_bytes()[at..])?]);
    places.extend(starts().filter_map(|at| Some((name(at).filter(|name| !name.starts_with(['#', '@']))?, at))));
    places
});

/// A line of the table, under the nearest heading above it.
fn change_at(at: usize) -> Option<Change> {
    let heading = TABLE
        [memchr::memchr_iter(b'@', &TABLE.as_bytes()[..at]).rfind(|&mark| TABLE[..mark].ends_with('\n'))? + 1..]
        .lines()
        .next()?;
    let [rule, what, before, since, header, advice] = heading.split('\t').collect::<Vec<_>>().try_into().ok()?;
    let (before, since, line) = (Version::parse(before)?, Version::parse(since)?, TABLE[at..].lines().next()?);
    let (name, detail) = line.split_once('\t').unwrap_or((line, ""));
    Some(Change { name, rule, is_removed: what == "removed", before, since, header, advice, detail })
}

/// The release whose headers a command reads, even from the compiler's default folders.
pub fn release(toolchain: Toolchain) -> Option<Version> {
    let by_default = || Toolkit::of_include(&toolchain.find_header("cuda_runtime_api.h")?.folder.path);
    toolchain.toolkit().or_else(by_default)?.version()
}

/// Whether the failure may come from a release later than `last`. A log need not say; a live compile has to.
pub fn is_after(last: Version, failure: &Failure) -> bool {
    match failure.toolchain() {
        Some(toolchain) => release(toolchain).is_some_and(|release| release > last),
        None => failure.logged_cuda.is_none_or(|release| release > last),
    }
}

impl Change {
    pub fn named(name: &str) -> Option<Self> {
        change_at(*PLACES.get(name)?)
    }

    /// The change to `name`, if the failure's release has it.
    pub fn behind(name: &str, failure: &Failure) -> Option<Self> {
        Self::named(name).filter(|change| is_after(change.before, failure))
    }

    /// The removal that explains an undeclared name or a missing header.
    pub fn missed_by(error: &Diagnostic, failure: &Failure) -> Option<Self> {
        let name = match error.undeclared() {
            // Unqualified, after `using namespace cooperative_groups`.
            Some(missing) if missing.name.contains("multi_grid") => format!("cooperative_groups::{}", missing.name),
            Some(missing) if missing.scope.is_empty() => missing.name.to_owned(),
            Some(missing) => format!("{}::{}", missing.scope, missing.name),
            None => error.missing_header().or_else(|| incomplete_struct(error))?.to_owned(),
        };
        Self::behind(&name, failure).filter(|change| change.is_removed && !change.lingers(failure))
    }

    /// The same, if it is for this rule to deal with.
    pub fn for_rule(rule: &Rule, error: &Diagnostic, failure: &Failure) -> Option<Self> {
        Self::missed_by(error, failure).filter(|change| change.rule == rule.id)
    }

    /// The toolkit lies between two compared releases, and still has it.
    fn lingers(&self, failure: &Failure) -> bool {
        let Some(toolchain) = failure.toolchain().filter(|&it| release(it) < Some(self.since)) else { return false };
        let text = toolchain.find_header(self.header).and_then(|header| toolchain.read(header.path));
        text.is_some_and(|text| self.name == self.header || mentions(&without_comments(text), self.name))
    }

    /// Those of a repair's subjects that are this rule's, and that this toolkit lacks: a pin outlives its toolkit.
    pub fn among(subjects: &[String], rule: &Rule, toolchain: Toolchain) -> Option<Vec<Self>> {
        let release = release(toolchain)?;
        let known = subjects.iter().filter_map(|name| Self::named(name));
        let mut changes: Vec<_> = known.filter(|change| change.rule == rule.id && release > change.before).collect();
        changes.sort_by_key(|change| change.name);
        (!changes.is_empty()).then_some(changes)
    }

    pub fn finding(&self) -> Finding {
        let Self { name, before, since, .. } = self;
        let what = if self.is_removed { "was removed" } else { "changed" };
        // Not every release in between was compared.
        let when = if since.minor == 0 { format!("in CUDA {since}") } else { format!("after CUDA {before}") };
        Finding::new(format!("{name} {what} {when}"), self.advice.replace("{new}", self.detail)).about(self.advice)
    }

    /// The removal that explains an undefined symbol. A `_v2` one was put there by an older toolkit's macro.
    pub fn unlinked_by(error: &Diagnostic, failure: &Failure) -> Option<Self> {
        Self::behind(error.undefined_symbol().filter(|symbol| !symbol.contains("_v"))?, failure)
            .filter(|change| change.is_removed)
    }

    pub fn finding_in_link(&self) -> Finding {
        self.finding().fact("called by", "C that compiled with only a warning of it, or an object from an older CUDA")
    }

    pub fn repairable(&self) -> Finding {
        self.finding().repairable_with([self.name])
    }

    /// Also tells `report --patch` of the replacement, if there is one.
    pub fn repairable_by_renaming(&self, error: &Diagnostic) -> Finding {
        let place = error.location.as_ref().filter(|_| !self.detail.is_empty());
        let rename = place.map(|place| SourceFix::Rename {
            file: place.file.clone(),
            line: place.line,
            old: self.name.to_owned(),
            new: self.detail.to_owned(),
        });
        rename.into_iter().fold(self.repairable().about(self.name), Finding::source_fix)
    }
}

/// In C, `struct Gone x;` declares the tag, and so is no undeclared name.
fn incomplete_struct(error: &Diagnostic) -> Option<&str> {
    let wordings = ["variable has incomplete type 'struct {}'", "invalid use of undefined type 'struct {}'"];
    error.fits_any(&wordings).map(|[tag]| tag)
}

pub fn names(changes: &[Change]) -> String {
    changes.iter().map(|change| change.name).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules, shims};

    fn all() -> impl Iterator<Item = Change> {
        PLACES.keys().filter_map(|name| Change::named(name))
    }

    #[test]
    fn every_name_is_read_and_has_a_rule() {
        assert_eq!(all().count(), TABLE.lines().filter(|line| !line.starts_with(['#', '@'])).count());
        for change in all().filter(|change| change.rule != "none") {
            assert!(rules::all().any(|rule| rule.id == change.rule), "{change:?}");
        }
    }

    #[test]
    fn every_restored_name_has_its_section_in_a_header() {
        let headers = [
            "changed-cuda-signature/cudashim/old-driver-signatures.h",
            "changed-cuda-signature/cudashim/old-runtime-signatures.h",
            "removed-cuda-function/cudashim/removed-device-functions.h",
            "removed-cuda-function/cudashim/removed-driver-functions.h",
            "removed-cuda-function/cudashim/removed-runtime-functions.h",
            "cufft-error-codes/cufft.h",
        ];
        let mut sections: Vec<_> = headers
            .iter()
            .flat_map(|path| shims::embedded(path).unwrap().split(|c: char| c.is_whitespace() || c == ')'))
            .filter_map(|word| word.strip_prefix("CUDASHIM_RESTORE_").filter(|name| !name.starts_with('<')))
            .collect();
        sections.sort_unstable();
        sections.dedup();
        let has_sections = |change: &Change| headers.iter().any(|path| path.starts_with(change.rule));
        let mut restored: Vec<_> = all().filter(has_sections).map(|change| change.name).collect();
        restored.sort_unstable();
        assert_eq!(sections, restored);
    }
}
