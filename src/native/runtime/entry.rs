//! What an entry of a dense table holds. With its top bit set, the rest is an SG value or an outcome.

pub const UNKNOWN: u8 = 0;
/// On the path of the search.
pub const OPEN: u8 = 1;
/// `win if` holds, or a move leaves a lost part.
pub const WON: u8 = 2;
/// `lose if` holds.
pub const LOST: u8 = 3;
/// P, N and D.
pub const OUTCOMES: [u8; 3] = [0x80, 0x81, 0x82];

/// The top bit of an entry of so many bytes.
pub const fn known(bytes: usize) -> i64 {
    1 << (8 * bytes - 1)
}
