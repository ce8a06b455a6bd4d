//! Rules read English text. Where the user asked for anything else, the failed command is run once more, unseen.

use crate::command::{Arg, Command};
use crate::diagnostics::{Diagnostic, Tool};
use crate::settings::given;

/// The command that gives this failure as plain text, unless `diagnostics` already are plain English.
#[cold]
pub fn rerun(command: &Command, diagnostics: &[Diagnostic]) -> Option<Command> {
    let is_english = |error: &Diagnostic| error.is_error() && (error.location.is_some() || error.tool == Tool::Nvcc);
    let is_translated = speaks_another_language() && !diagnostics.iter().any(is_english);
    if !is_translated && !command.host().args().iter().any(reshapes_messages) {
        return None;
    }
    let mut command = command.clone();
    command.rewrite_host(|arg| reshapes_messages(arg).then(Vec::new));
    Some(command)
}

fn reshapes_messages(arg: &Arg) -> bool {
    match arg.name() {
        "-fdiagnostics-format" => !matches!(arg.text(), "text" | "clang"),
        "-fmessage-length" => arg.text() != "0",
        "-fdiagnostics-set-output" | "-fno-diagnostics-show-option" | "-fno-show-source-location" => true,
        _ => false,
    }
}

fn speaks_another_language() -> bool {
    let first_set = |names: &[&str]| names.iter().find_map(|name| given(name)?.into_string().ok());
    let is_default = |locale: &str| matches!(locale, "C" | "POSIX");
    let Some(locale) = first_set(&["LC_ALL", "LC_MESSAGES", "LANG"]).filter(|locale| !is_default(locale)) else {
        return false;
    };
    let language = first_set(&["LANGUAGE"]).unwrap_or(locale);
    !language.starts_with("en") && !language.starts_with('C')
}
