//! A compile's records in the audit log.

use std::path::Path;

use super::Conclusion;
use super::announce::alternative;
use crate::command::Command;
use crate::log::{self, FORMAT_VERSION, Outcome, Record};
use crate::rules::Verdict;
use crate::settings::Settings;
use crate::toolchain::{Toolchain, same_file};

/// A second log, from which `cudashim run` makes its summary.
pub const SUMMARY_VARIABLE: &str = "CUDASHIM_RUN_SUMMARY";

/// Writes the logs, and gives a line for each that could not be written.
#[cold]
pub fn record(conclusion: &Conclusion, command: &Command, settings: &Settings) -> Vec<String> {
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
