//! Text as people save it: encodings, graph files, and the words of standard input.

pub mod edges;
mod encoding;
mod words;

pub use encoding::{StreamDecoder, decode, decode_file};
pub use words::{Words, input_error};
