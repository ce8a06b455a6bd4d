//! What a compiler printed, held back until we know whether this attempt is the one to show.

use std::io::{self, BufReader, Read, Seek, Write};

use tempfile::SpooledTempFile;

const HELD_IN_MEMORY: usize = 1 << 20;
/// Past this the output is let through, and the attempt is final.
const MOST_HELD: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub struct Output {
    held: [SpooledTempFile; 2],
    /// The length of each run of one stream, in the order they came.
    runs: Vec<(Stream, usize)>,
    total: usize,
    /// Whether it may ever be shown; if not, what overflows is dropped.
    is_shown: bool,
    is_released: bool,
    stdout_error: Option<io::Error>,
}

impl Output {
    pub fn new(is_shown: bool) -> Self {
        let held = [SpooledTempFile::new(HELD_IN_MEMORY), SpooledTempFile::new(HELD_IN_MEMORY)];
        Self { held, runs: Vec::new(), total: 0, is_shown, is_released: false, stdout_error: None }
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        let spool = &mut self.held[stream as usize];
        if self.is_released || self.total > MOST_HELD || spool.write_all(bytes).is_err() {
            if self.is_shown {
                self.release();
                self.send(stream, bytes);
            }
            return;
        }
        self.total += bytes.len();
        match self.runs.last_mut() {
            Some((last, length)) if *last == stream => *length += bytes.len(),
            _ => self.runs.push((stream, bytes.len())),
        }
    }

    pub fn is_released(&self) -> bool {
        self.is_released
    }

    /// What was held of stderr, from its start.
    pub fn stderr(&mut self) -> impl io::BufRead {
        let spool = &mut self.held[Stream::Stderr as usize];
        let _ = spool.rewind();
        BufReader::with_capacity(64 << 10, spool)
    }

    pub fn replace_stderr(&mut self, bytes: &[u8]) {
        self.held[Stream::Stderr as usize] = SpooledTempFile::new(HELD_IN_MEMORY);
        self.runs.retain(|(stream, _)| *stream == Stream::Stdout);
        self.push(Stream::Stderr, bytes);
    }

    /// Shows what is held. An error means that stdout did not get all of it.
    pub fn show(&mut self) -> io::Result<()> {
        self.release();
        self.stdout_error.take().map_or(Ok(()), Err)
    }

    fn release(&mut self) {
        if std::mem::replace(&mut self.is_released, true) || self.runs.is_empty() {
            return;
        }
        let mut buffer = vec![0; self.total.min(64 << 10)];
        for spool in &mut self.held {
            let _ = spool.rewind();
        }
        for (stream, mut left) in std::mem::take(&mut self.runs) {
            while left > 0 {
                let length = left.min(buffer.len());
                if let Err(error) = self.held[stream as usize].read_exact(&mut buffer[..length]) {
                    self.stdout_error.get_or_insert(error);
                    return;
                }
                self.send(stream, &buffer[..length]);
                left -= length;
            }
        }
    }

    fn send(&mut self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Stderr => drop(io::stderr().write_all(bytes)),
            Stream::Stdout if self.stdout_error.is_some() => {}
            Stream::Stdout => {
                self.stdout_error = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).err()
            }
        }
    }
}
