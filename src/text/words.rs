//! The words and numbers of standard input, for `read()`, `read_word()` and `more()`.

use std::io;

use super::encoding::{StreamDecoder, is_space, not_utf8};
use crate::error::{Error, ErrorKind, Result};

const CHUNK_BYTES: usize = 1 << 16;

/// The longest word. It stops an input without spaces from filling the memory.
const MAX_WORD_BYTES: usize = 64 << 20;

type Fill<'a> = &'a mut dyn FnMut(&mut [u8]) -> io::Result<usize>;

/// Splits a stream at spaces. It asks for more only while a word is unfinished, so it can talk to an interactive judge.
#[derive(Default)]
pub struct Words {
    decoder: StreamDecoder,
    chunk: Vec<u8>,
    /// UTF-8 in which every space is an ASCII one.
    text: Vec<u8>,
    at: usize,
    words_read: u64,
}

impl Words {
    pub fn more(&mut self, fill: Fill) -> Result<bool> {
        loop {
            while let Some(byte) = self.text.get(self.at) {
                if !is_gap(*byte) {
                    return Ok(true);
                }
                self.at += 1;
            }
            if !self.refill(fill)? {
                return Ok(false);
            }
        }
    }

    /// The usual case, in one pass: one gap, a few digits, and a gap that has arrived.
    #[inline]
    fn plain_natural(&mut self) -> Option<i64> {
        let (&first, rest) = self.text.get(self.at..self.at + 20)?.split_first()?;
        let (mut length, mut number) = (0, 0);
        while length < 18 && rest[length].is_ascii_digit() {
            number = number * 10 + i64::from(rest[length] - b'0');
            length += 1;
        }
        (length > 0 && is_gap(first) && is_gap(rest[length])).then(|| {
            (self.at, self.words_read) = (self.at + 1 + length, self.words_read + 1);
            number
        })
    }

    pub fn next_int(&mut self, fill: Fill) -> Result<i64> {
        if let Some(number) = self.plain_natural() {
            return Ok(number);
        }
        let word = self.next(fill, "read()")?;
        parse_int(word)
            .ok_or_else(|| not_an_int(word))
            .map_err(|error| error.with_note(format!("at word {} of the input", self.words_read)))
    }

    pub fn next_word(&mut self, fill: Fill) -> Result<String> {
        as_text(self.next(fill, "read_word()")?).map(str::to_owned)
    }

    fn next(&mut self, fill: Fill, caller: &str) -> Result<&[u8]> {
        if !self.more(fill)? {
            return Err(self.ran_out(caller));
        }
        let mut length = 0;
        loop {
            let rest = &self.text[self.at + length..];
            if let Some(end) = rest.iter().position(|&byte| is_gap(byte)) {
                length += end;
                break;
            }
            length += rest.len();
            if length > MAX_WORD_BYTES {
                self.at += length;
                return Err(Error::limit(format!("a word of the input is longer than {} MB", MAX_WORD_BYTES >> 20)));
            }
            if !self.refill(fill)? {
                break;
            }
        }
        self.at += length;
        self.words_read += 1;
        Ok(&self.text[self.at - length..self.at])
    }

    /// Drops what was read and appends more. False at the end of the input.
    fn refill(&mut self, fill: Fill) -> Result<bool> {
        self.text.drain(..self.at);
        self.at = 0;
        self.chunk.resize(CHUNK_BYTES, 0);
        let (count, old) = (fill(&mut self.chunk).map_err(input_error)?, self.text.len());
        self.decoder.push(&self.chunk[..count], &mut self.text);
        if !self.text[old..].is_ascii() {
            for piece in self.text.split_off(old).utf8_chunks() {
                self.text.extend(piece.valid().replace(is_space, " ").bytes().chain(piece.invalid().iter().copied()));
            }
        }
        Ok(count > 0 || self.text.len() > old)
    }

    #[cold]
    fn ran_out(&self, caller: &str) -> Error {
        match self.words_read {
            0 => Error::new(format!("{caller} found the input empty"))
                .with_hint("give it a file: grundy program.game < input.txt"),
            count => Error::new(format!("{caller} reached the end of the input, after word {count}"))
                .with_hint("`more()` says whether a word is left"),
        }
    }
}

fn is_gap(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, b' ' | b'\t'..=b'\r' | 0x1A)
}

fn as_text(word: &[u8]) -> Result<&str> {
    std::str::from_utf8(word).ok().filter(|word| !word.contains('\0')).ok_or_else(|| not_utf8("the input"))
}

fn parse_int(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    // Up to 18 digits cannot overflow.
    if (1..=18).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
        let magnitude = digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        return Some(if digits.len() < word.len() { -magnitude } else { magnitude });
    }
    std::str::from_utf8(word).ok()?.parse().ok()
}

#[cold]
fn not_an_int(word: &[u8]) -> Error {
    let Ok(word) = as_text(word) else { return not_utf8("the input") };
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let hint = if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        "it overflows 64 bits; `read_word()` takes it as a string"
    } else if word.contains(|c| ('\u{FF01}'..='\u{FF5E}').contains(&c)) {
        "it holds full-width characters; write plain digits, apart by spaces"
    } else if word.contains([',', ';']) {
        "numbers are apart by spaces or line breaks, with no commas; else take `split(read_word(), \",\")`"
    } else {
        "`read_word()` takes any word, as a string"
    };
    let shown: String = word.chars().take(40).collect();
    let cut = if shown.len() < word.len() { "…" } else { "" };
    Error::new(format!("read() wants an integer, but the input has `{shown}{cut}`")).with_hint(hint)
}

/// Why the host gave no input. A host that gives up waiting says so by the error's kind.
#[cold]
pub fn input_error(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::Interrupted => Error::of_kind(ErrorKind::Interrupted, "interrupted"),
        io::ErrorKind::BrokenPipe => Error::of_kind(ErrorKind::OutputClosed, "the output was closed"),
        io::ErrorKind::TimedOut => {
            Error::limit("the time limit was met while waiting for input").with_hint("raise it with --timeout")
        }
        _ => Error::new(format!("cannot read the input: {error}")),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn ints(mut bytes: &[u8], step: usize) -> Result<Vec<i64>> {
        let mut fill = |buffer: &mut [u8]| bytes.read(&mut buffer[..step]);
        let (mut words, mut all) = (Words::default(), Vec::new());
        while words.more(&mut fill)? {
            all.push(words.next_int(&mut fill)?);
        }
        Ok(all)
    }

    #[test]
    fn utf32_and_unmarked_utf16_are_refused() {
        let unmarked: Vec<u8> = "12 3".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let widest: Vec<u8> = "\u{FEFF}12 3".chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
        for bytes in [unmarked, widest] {
            assert!(ints(&bytes, 1).unwrap_err().message().contains("UTF-8"));
        }
    }

    #[test]
    fn numbers_read_alike_however_they_were_saved_and_however_they_arrive() {
        let text = "\u{FEFF}12\t-3\r\n\r\n+4\u{A0}007\u{3000}-9223372036854775808";
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            for step in [1, 2, 3, 7, 1000] {
                assert_eq!(ints(&bytes, step).unwrap(), [12, -3, 4, 7, i64::MIN]);
            }
        }
    }

    #[test]
    fn what_is_no_integer_is_named() {
        for word in ["1.5", "3,4", "-", "9223372036854775808", "1e9", "３"] {
            assert!(ints(format!("1 {word} 2").as_bytes(), 4).unwrap_err().message().contains(word));
        }
        assert!(ints(b"\xC4\xE3", 4).unwrap_err().message().contains("UTF-8"));
    }

    #[test]
    fn a_finished_word_needs_no_further_input() {
        let mut lines = vec![&b"5\n"[..]];
        let mut fill = |buffer: &mut [u8]| lines.pop().expect("it read ahead").read(buffer);
        let mut words = Words::default();
        assert_eq!(words.next_int(&mut fill).unwrap(), 5);
    }
}
