//! The values that one position's moves reach, kept in whichever form they come in, and their mex.

pub struct MexSet {
    /// A value is present where its byte equals `stamp`. There is one for each value below `limit`.
    pub seen: Vec<u8>,
    pub stamp: u8,
    /// Values as bits, a line at a time. They count only under the mask, which is quicker to clear than they are.
    bits: Vec<u64>,
    mask: u64,
    /// Values below 128, in no order. Other bytes count for nothing.
    pub bytes: Vec<u8>,
}

impl Default for MexSet {
    fn default() -> MexSet {
        MexSet { seen: vec![0; 128], stamp: 0, bits: vec![0; 2], mask: 0, bytes: Vec::new() }
    }
}

impl MexSet {
    /// A power of two, at least 128.
    pub fn limit(&self) -> usize {
        self.seen.len()
    }

    #[cold]
    fn grow(&mut self, largest: u32) {
        self.seen.resize((largest as usize + 1).next_power_of_two(), 0);
        self.bits.resize(self.limit() / 64, 0);
    }

    /// Empties it, and makes room for every value up to the `largest`, and for the XOR of any.
    #[inline(always)]
    pub fn restart(&mut self, largest: u32) {
        if largest as usize >= self.limit() {
            self.grow(largest);
        }
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.seen.fill(0);
            self.stamp = 1;
        }
        self.mask = 0;
        self.bytes.clear();
    }

    /// Of every value below the limit.
    #[inline]
    pub fn add_bits(&mut self, bits: &[u64]) {
        self.add_words(bits.iter().copied());
    }

    #[inline(always)]
    pub fn add_words(&mut self, bits: impl ExactSizeIterator<Item = u64>) {
        assert_eq!(bits.len(), self.bits.len());
        let mask = std::mem::replace(&mut self.mask, u64::MAX);
        self.bits.iter_mut().zip(bits).for_each(|(own, other)| *own = *own & mask | other);
    }

    #[inline(always)]
    pub fn mex(&self) -> u32 {
        if self.mask == 0 && self.bytes.is_empty() {
            let stamps = u64::from_le_bytes([self.stamp; 8]);
            let words = self.seen.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word) ^ stamps);
            // Eight bytes at once would wait for the stores that have just stamped them, so small values go singly.
            return match self.seen[..8].iter().position(|&stamp| stamp != self.stamp) {
                Some(value) => value as u32,
                None => (0..)
                    .zip(words)
                    .find(|word| word.1 != 0)
                    .map_or(self.limit() as u32, |(at, word)| 8 * at + word.trailing_zeros() / 8),
            };
        }
        for (word, &bits) in self.bits.iter().enumerate() {
            let mut absent = !(bits & self.mask);
            while absent != 0 {
                let value = 64 * word + absent.trailing_zeros() as usize;
                if self.seen[value] != self.stamp
                    && (value >= 128 || memchr::memchr(value as u8, &self.bytes).is_none())
                {
                    return value as u32;
                }
                absent &= absent - 1;
            }
        }
        self.limit() as u32
    }
}
