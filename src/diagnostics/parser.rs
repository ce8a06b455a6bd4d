//! Lines in, whole diagnostics out, in bounded memory.

use std::io::{BufRead, Read};

use super::{Diagnostic, Location, Severity, Tool, headline};

const LONGEST_LINE: u64 = 16 << 10;
/// Of notes, details, context or include lines on one diagnostic.
const MOST_ATTACHED: usize = 64;
const MOST_ERRORS: usize = 400;
const MOST_WARNINGS: usize = 100;
const MOST_KEPT_BYTES: usize = 16 << 20;

/// The first errors and warnings in a compiler's stderr, in order, with their notes attached.
pub fn parse(mut stderr: impl BufRead) -> Vec<Diagnostic> {
    let mut parser = Parser::default();
    let (mut kept, mut line) = (Vec::new(), Vec::new());
    let (mut errors, mut warnings, mut bytes, mut kept_bytes) = (0, 0, 0, 0);
    while errors < MOST_ERRORS && kept_bytes < MOST_KEPT_BYTES {
        line.clear();
        if stderr.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).unwrap_or(0) == 0 {
            break;
        }
        if !line.ends_with(b"\n") {
            let _ = stderr.skip_until(b'\n');
        }
        bytes += line.len();
        let Some(diagnostic) = parser.feed(&line) else { continue };
        *(if diagnostic.is_error() { &mut errors } else { &mut warnings }) += 1;
        let size = std::mem::take(&mut bytes);
        if diagnostic.is_error() || warnings <= MOST_WARNINGS {
            kept_bytes += size.min(MOST_KEPT_BYTES / 64);
            kept.push(diagnostic);
        }
    }
    kept.extend(parser.finish());
    kept
}

#[derive(Default)]
pub struct Parser {
    current: Option<Diagnostic>,
    /// Read so far for the diagnostic to come.
    included_from: Vec<Location>,
    context: Vec<Diagnostic>,
    /// gcc and clang print a header's include lines only with its first diagnostic.
    last_chain: (String, Vec<Location>),
}

impl Parser {
    /// Takes one line. Gives the previous diagnostic once a new one starts.
    pub fn feed(&mut self, line: &[u8]) -> Option<Diagnostic> {
        let line = plain_text(line);
        let line = line.trim_end();
        let trimmed = line.trim_start();
        if let Some(place) = line.strip_prefix("In file included from ").or(trimmed.strip_prefix("from ")) {
            let location = headline::location(place.trim_end_matches([':', ',']));
            // gcc lists them innermost first, clang outermost first.
            let at = if trimmed.starts_with("In") { 0 } else { self.included_from.len() };
            if let Some(location) = location.filter(|_| self.included_from.len() < MOST_ATTACHED) {
                self.included_from.insert(at, location);
            }
        } else if trimmed.len() < line.len() {
            self.indented(trimmed);
        } else if let Some(diagnostic) = headline::read(line) {
            return self.begin(diagnostic);
        } else if let Some(context) = context(line) {
            push_bounded(&mut self.context, context);
        }
        None
    }

    /// The diagnostic still being read.
    pub fn current(&self) -> Option<&Diagnostic> {
        self.current.as_ref()
    }

    pub fn finish(&mut self) -> Option<Diagnostic> {
        self.current.take()
    }

    fn begin(&mut self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        diagnostic.context = std::mem::take(&mut self.context);
        if !self.included_from.is_empty() {
            self.last_chain = (diagnostic.file().to_owned(), std::mem::take(&mut self.included_from));
        }
        if self.last_chain.0 == diagnostic.file() {
            diagnostic.included_from.clone_from(&self.last_chain.1);
        }
        if diagnostic.severity != Severity::Note {
            return self.current.replace(diagnostic);
        }
        push_bounded(&mut self.current.as_mut()?.notes, diagnostic);
        None
    }

    fn indented(&mut self, text: &str) -> Option<()> {
        let current = self.current.as_mut().filter(|_| self.context.is_empty())?;
        // GCC 16 nests notes as bullets, each with its place on the next line.
        if let Some(message) =
            text.strip_prefix("• ").or(text.strip_prefix("* ").filter(|_| current.tool == Tool::Host))
        {
            let note = Diagnostic { severity: Severity::Note, message: message.to_owned(), ..Diagnostic::default() };
            push_bounded(&mut current.notes, note);
            return None;
        }
        let latest = if current.notes.is_empty() { current } else { current.notes.last_mut()? };
        let gutter = text
            .split_once('|')
            .filter(|(number, _)| number.chars().all(|c| c.is_ascii_digit() || c == ' ' || c == '+'));
        match gutter {
            Some((number, code)) if number.starts_with(|c: char| c.is_ascii_digit()) => {
                let is_own_line = latest.location.as_ref().is_some_and(|at| number.trim().parse() == Ok(at.line));
                if is_own_line && latest.source_line.is_none() {
                    latest.source_line = Some(code.strip_prefix(' ').unwrap_or(code).to_owned());
                }
            }
            Some(_) => {}
            // nvcc's source line is known only by the caret under it.
            None if text.chars().all(|c| matches!(c, '^' | '~' | ' ')) => {
                latest.source_line = latest.source_line.take().or_else(|| latest.details.pop());
            }
            None => match text.strip_suffix(':').and_then(headline::location).filter(|_| latest.location.is_none()) {
                Some(location) => latest.location = Some(location),
                None => push_bounded(&mut latest.details, text.to_owned()),
            },
        }
        None
    }
}

/// `a.cpp: In instantiation of …:` or `a.cpp:4:2:   required from here`.
fn context(line: &str) -> Option<Diagnostic> {
    let (place, message) = line.split_once(": ")?;
    let is_context = message.starts_with("  ") || message.starts_with("In ") || message.starts_with("At ");
    is_context.then(|| Diagnostic {
        severity: Severity::Note,
        location: headline::location(place),
        message: message.trim().trim_end_matches(':').to_owned(),
        ..Diagnostic::default()
    })
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_ATTACHED {
        list.push(item);
    }
}

fn plain_text(line: &[u8]) -> std::borrow::Cow<'_, str> {
    if line.is_ascii() && !line.contains(&0x1b) {
        return String::from_utf8_lossy(line);
    }
    let uncoloured = if line.contains(&0x1b) { strip_ansi_escapes::strip(line) } else { line.to_vec() };
    String::from_utf8_lossy(&uncoloured).replace(['‘', '’'], "'").into()
}
