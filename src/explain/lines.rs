//! A log of any size, a window at a time.

use std::cell::Cell;
use std::io::{self, Read};

/// How much is read at once. A longer line loses its tail.
const STEP: usize = 1 << 20;
/// How far back a failure's command and context are looked for.
const BEHIND: usize = 4 << 20;
/// How far ahead a failure's notes are looked for.
pub const AHEAD: usize = 512 << 10;

/// Whole lines: some already scanned, some to scan now, and some that follow those.
pub struct Window<R> {
    input: R,
    text: Vec<u8>,
    /// Where the lines to scan start and end.
    start: usize,
    end: usize,
    /// The length of `text` up to its last line break.
    whole: usize,
    lines_dropped: u64,
    /// An offset and the number of lines before it, to count on from.
    counted: Cell<(usize, u64)>,
    is_exhausted: bool,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            text: Vec::new(),
            start: 0,
            end: 0,
            whole: 0,
            lines_dropped: 0,
            counted: Cell::default(),
            is_exhausted: false,
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.text[..self.whole]
    }

    pub fn to_scan(&self) -> std::ops::Range<usize> {
        self.start..self.end
    }

    /// Whether offset `at` is within `distance` of the end of the whole log.
    pub fn is_near_end(&self, at: usize, distance: usize) -> bool {
        self.is_exhausted && self.whole - at < distance
    }

    /// The number, from 1, of the line that holds offset `at`.
    pub fn line_number(&self, at: usize) -> u64 {
        let (from, before) =
            Some(self.counted.get()).filter(|(from, _)| *from <= at).unwrap_or((0, self.lines_dropped));
        let before = before + line_count(&self.text[from..at]);
        self.counted.set((at, before));
        before + 1
    }

    /// Moves on to the lines from offset `resume`. False at the end of the log.
    pub fn advance(&mut self, resume: usize) -> io::Result<bool> {
        self.start = resume.max(self.end);
        if self.start > 2 * BEHIND {
            let dropped = line_start(&self.text, self.start - BEHIND);
            self.lines_dropped += line_count(&self.text[..dropped]);
            self.counted.set((0, self.lines_dropped));
            self.text.drain(..dropped);
            self.start -= dropped;
            self.whole -= dropped;
        }
        while !self.is_exhausted && self.whole < self.start + STEP + AHEAD {
            self.read_more()?;
        }
        let last_start = || line_end(&self.text, self.whole - AHEAD);
        self.end = if self.is_exhausted { self.whole } else { last_start() };
        Ok(self.start < self.end)
    }

    fn read_more(&mut self) -> io::Result<()> {
        let old = self.text.len();
        if self.input.by_ref().take(STEP as u64).read_to_end(&mut self.text)? == 0 {
            self.is_exhausted = true;
            self.text.push(b'\n');
        }
        // Progress meters redraw a line with a lone carriage return, and old editors end lines with one.
        let mut at = old.saturating_sub(1);
        while let Some(found) = memchr::memchr(b'\r', &self.text[at..self.text.len() - 1]) {
            at += found + 1;
            if !matches!(self.text[at], b'\n' | b'\r') {
                self.text[at - 1] = b'\n';
            }
        }
        match memchr::memrchr(b'\n', &self.text[self.whole..]) {
            Some(last) => self.whole += last + 1,
            None => self.text.truncate(self.whole + STEP),
        }
        Ok(())
    }
}

/// The start of the line that holds offset `at`.
pub fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

/// The start of the line after the one that holds offset `at`.
pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline + 1)
}

pub fn line_count(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
