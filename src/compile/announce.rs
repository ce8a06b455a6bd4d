//! Showing the chosen attempt, and saying what we did.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Conclusion, depfile, structured};
use crate::command::Command;
use crate::command::probe::Purpose;
use crate::log::{self, FORMAT_VERSION, Outcome, Record};
use crate::process::{Ending, ExitCode};
use crate::prose::{printable, some_of};
use crate::rules::Verdict;
use crate::settings::Settings;
use crate::toolchain::{Toolchain, same_file};

const MOST_HINTS: usize = 4;
const MOST_NAMED_FILES: usize = 3;
/// A second log, from which `cudashim run` makes its summary.
pub const SUMMARY_VARIABLE: &str = "CUDASHIM_RUN_SUMMARY";

pub fn conclude(mut conclusion: Conclusion, command: &Command, settings: &Settings) -> Result<ExitCode> {
    let (Ending::Finished(status) | Ending::Interrupted(status)) = conclusion.attempt.ending else {
        unreachable!("a stopped attempt is run again before it is shown");
    };
    let mut lines = Vec::new();
    if matches!(conclusion.attempt.ending, Ending::Finished(_)) {
        lines = self::lines(&conclusion, command, settings);
        if let Some(folder) = conclusion.attempt.prepared.folder.as_ref().filter(|_| status.passed()) {
            depfile::forget(folder, command);
        }
    }
    if !lines.is_empty() && conclusion.purpose == Purpose::Build {
        lines.extend(record(&conclusion, command, settings));
    }
    let output = &mut conclusion.attempt.output;
    if !lines.is_empty() && structured::is_on_stderr(command) {
        structured::add_notes(output, &std::mem::take(&mut lines));
    }
    let shown = output.show();
    lines.iter().for_each(crate::say);
    if status.passed() {
        shown.context("cannot write the compiler's output")?;
    }
    Ok(status.adopt())
}

fn lines(conclusion: &Conclusion, command: &Command, settings: &Settings) -> Vec<String> {
    let attempt = &conclusion.attempt;
    let mut lines = Vec::new();
    if conclusion.purpose == Purpose::Build {
        // After a failure, only a repair that took an error away explains what is shown.
        for step in attempt.prepared.plan.applied().filter(|step| attempt.passed() || !step.places.is_empty()) {
            let (file, rule, summary) = (file_names(command), step.rule.id(), &step.summary);
            lines.push(printable(&match attempt.passed() {
                true => format!("repaired {file} [{rule}]: {summary}"),
                false => format!("note: {file} fails even after [{rule}]: {summary}"),
            }));
        }
        lines.extend(attempt.prepared.draft.warnings.iter().map(|warning| format!("warning: {}", printable(warning))));
        let broken_patterns =
            settings.site_rules.iter().filter(|_| !attempt.passed()).filter_map(|rule| rule.regex().err());
        lines.extend(broken_patterns.map(|error| format!("error: {error}")));
        lines.extend(conclusion.trouble.iter().map(|trouble| format!("note: could not try a repair: {trouble:#}")));
    }
    let hint = |verdict: &Verdict| verdict.finding.hint(verdict.rule.id(), alternative(verdict, settings).as_deref());
    lines.extend(conclusion.hints.iter().take(MOST_HINTS).map(hint));
    lines
}

fn alternative(verdict: &Verdict, settings: &Settings) -> Option<String> {
    let rule = verdict.rule.id();
    verdict.finding.subjects.as_ref()?;
    if settings.strict {
        Some("pin this repair (`cudashim report --pin`): CUDASHIM_STRICT refuses any that is not pinned".to_owned())
    } else if !verdict.rule.is_opt_in() {
        None
    } else if settings.allows(rule) {
        Some(format!("rebuild from clean, so that CUDASHIM_ALLOW={rule} reaches every compile"))
    } else {
        Some(format!("rebuild with CUDASHIM_ALLOW={rule} to have cudashim repair it"))
    }
}

fn file_names(command: &Command) -> String {
    let files = command.subjects();
    let name = |file: &&Path| if *file == Path::new("-") { "<stdin>".to_owned() } else { file.display().to_string() };
    some_of(files.iter().map(name), MOST_NAMED_FILES, ", ")
}

/// Writes the logs, and gives a line for each that could not be written.
fn record(conclusion: &Conclusion, command: &Command, settings: &Settings) -> Vec<String> {
    let summary = std::env::var_os(SUMMARY_VARIABLE).filter(|path| Path::new(path).exists());
    let logs: Vec<&Path> = settings.log.as_deref().into_iter().chain(summary.as_deref().map(Path::new)).collect();
    let records = if logs.is_empty() { Vec::new() } else { records(conclusion, command, settings) };
    let write = |path: &&Path| {
        log::append(path, &records).err().map(|error| format!("warning: cannot write {}: {error}", path.display()))
    };
    logs.iter().filter_map(write).collect()
}

fn records(conclusion: &Conclusion, command: &Command, settings: &Settings) -> Vec<Record> {
    let (attempt, files) = (&conclusion.attempt, command.subjects());
    let record = |outcome, file: &Path, rule: &str, reason: &str, fix: &str| Record {
        version: FORMAT_VERSION,
        outcome,
        directory: std::env::current_dir().unwrap_or_default().display().to_string(),
        file: file.display().to_string(),
        rule: rule.to_owned(),
        reason: reason.to_owned(),
        subjects: Vec::new(),
        headers: Vec::new(),
        source_fixes: Vec::new(),
        fix: fix.to_owned(),
        before: command.to_strings(),
        after: attempt.prepared.command().to_strings(),
    };
    let is_source = |place: &str| files.iter().any(|file| same_file(file, Path::new(place)));
    let mut records = Vec::new();
    for step in attempt.prepared.plan.applied().filter(|_| attempt.passed()) {
        let is_header = |place: &&String| !is_source(place) && is_in_project(place, Toolchain { command, settings });
        let headers: Vec<_> = step.places.iter().filter(is_header).cloned().collect();
        // Of several sources in one command, those that the errors were in.
        let is_named = |file: &Path| step.places.iter().any(|place| same_file(file, Path::new(place)));
        let is_all = !files.iter().any(|file| is_named(file));
        for file in files.iter().filter(|file| is_all || is_named(file)) {
            let base = record(Outcome::Repaired, file, step.rule.id(), &step.summary, &step.fix);
            records.push(Record {
                subjects: step.subjects.clone(),
                headers: headers.clone(),
                source_fixes: step.source_fixes.clone(),
                ..base
            });
        }
    }
    let hinted = |verdict: &Verdict| {
        let fix = [Some(verdict.finding.fix.clone()), alternative(verdict, settings)].into_iter().flatten();
        record(
            Outcome::Hinted,
            files[0],
            verdict.rule.id(),
            &verdict.finding.cause,
            &fix.collect::<Vec<_>>().join("; or "),
        )
    };
    records.extend(conclusion.hints.iter().map(hinted));
    records
}

fn is_in_project(file: &str, toolchain: Toolchain) -> bool {
    let Ok(file) = Path::new(file).canonicalize() else { return false };
    let system = toolchain.host().map(|host| host.default_folders).unwrap_or_default();
    let toolkit = toolchain.toolkit().and_then(|toolkit| toolkit.include.canonicalize().ok());
    !system.into_iter().chain(toolkit).any(|folder| file.starts_with(folder))
}
