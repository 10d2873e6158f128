//! Standard input, which `read()`, `play` and the REPL share. A thread does the reading, so that a wait can be given
//! up.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use super::files::{MAX_FILE_BYTES, plain};
use super::output::Output;
use super::watchdog::Watchdog;
use crate::text::StreamDecoder;

const CHUNK_BYTES: usize = 1 << 16;

const POLL: Duration = Duration::from_millis(50);

pub struct Input {
    output: Output,
    reader: Option<Reader>,
    decoder: StreamDecoder,
    text: Vec<u8>,
    at: usize,
    ended: bool,
    /// How many line breaks [`Input::take_line`] has handed out.
    pub lines_taken: usize,
}

impl Input {
    pub fn new(output: Output) -> Input {
        let (reader, decoder, text, at, ended, lines_taken) = Default::default();
        Input { output, reader, decoder, text, at, ended, lines_taken }
    }

    /// What has arrived and is not yet taken.
    pub fn arrived(&self) -> &[u8] {
        &self.text[self.at..]
    }

    /// Adds a line that was read by other means.
    pub fn push_line(&mut self, line: &str) {
        self.text.extend(line.bytes().chain([b'\n']));
    }

    /// Takes up to `most` bytes, and waits only if none has arrived. Empty at the end of the input.
    pub fn take(&mut self, most: usize, watchdog: &Watchdog) -> io::Result<&[u8]> {
        while self.arrived().is_empty() && self.wait(watchdog)? {}
        Ok(self.advance(most.min(self.arrived().len())))
    }

    /// As [`Input::take`], but never past a line break.
    pub fn take_line(&mut self, most: usize, watchdog: &Watchdog) -> io::Result<&[u8]> {
        while self.arrived().is_empty() && self.wait(watchdog)? {}
        let offered = &self.arrived()[..most.min(self.arrived().len())];
        let (end, all) = (offered.iter().position(|&byte| byte == b'\n'), offered.len());
        self.lines_taken += usize::from(end.is_some());
        Ok(self.advance(end.map_or(all, |end| end + 1)))
    }

    /// A whole line with its line break, or `None` at the end of the input.
    pub fn line(&mut self, watchdog: &Watchdog) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            match self.take_line(usize::MAX, watchdog)? {
                [] => break,
                piece => line.extend_from_slice(piece),
            }
            if line.len() as u64 > MAX_FILE_BYTES {
                return Err(io::Error::other(format!("a line is longer than {} MB", MAX_FILE_BYTES >> 20)));
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn advance(&mut self, count: usize) -> &[u8] {
        self.at += count;
        &self.text[self.at - count..self.at]
    }

    /// Waits for more. False at the end of the input.
    fn wait(&mut self, watchdog: &Watchdog) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        // Whoever writes the input may be waiting for the answers so far.
        self.output.lock().flush()?;
        let chunk = match &mut self.reader {
            Some(reader) => reader.next(watchdog)?,
            // A file never keeps us waiting, so it needs no thread.
            unstarted
                if !fs::metadata("/dev/stdin").is_ok_and(|input| input.is_file())
                    && let Ok(reader) = Reader::start() =>
            {
                unstarted.insert(reader).next(watchdog)?
            }
            None => watchdog.check().and_then(|()| read_chunk())?,
        };
        self.text.drain(..std::mem::take(&mut self.at));
        self.decoder.push(&chunk, &mut self.text);
        self.ended = chunk.is_empty();
        Ok(true)
    }
}

fn read_chunk() -> io::Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let count = loop {
        match io::stdin().read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => thread::sleep(POLL / 50),
            count => break count.map_err(plain)?,
        }
    };
    chunk.truncate(count);
    Ok(chunk)
}

/// Reads only when asked, so that it takes nothing meant for the line editor or for the next program.
struct Reader {
    requests: Sender<()>,
    chunks: Receiver<io::Result<Vec<u8>>>,
    has_asked: bool,
}

impl Reader {
    fn start() -> io::Result<Reader> {
        let ((requests, asked), (answers, chunks)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().spawn(move || while asked.recv().is_ok() && answers.send(read_chunk()).is_ok() {})?;
        Ok(Reader { requests, chunks, has_asked: false })
    }

    fn next(&mut self, watchdog: &Watchdog) -> io::Result<Vec<u8>> {
        if !std::mem::replace(&mut self.has_asked, true) {
            self.requests.send(()).map_err(io::Error::other)?;
        }
        loop {
            watchdog.check()?;
            match self.chunks.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                chunk => {
                    self.has_asked = false;
                    return chunk.map_err(io::Error::other)?;
                }
            }
        }
    }
}
