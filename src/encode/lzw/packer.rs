//! Packs codes into bytes, each with as many bits as a decoder expects at that point.

use super::{Alphabet, MAX_CODE_BITS};

pub struct Packer {
    alphabet: Alphabet,
    /// Never shrinks. The first `bit_count` bits are the stream, and the rest of their last byte is zero.
    bytes: Vec<u8>,
    bit_count: usize,
    /// The width of the code that follows the latest table.
    width: u32,
}

impl Packer {
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, bytes: Vec::new(), bit_count: 0, width: alphabet.color_bits + 1 }
    }

    /// Adds a clear code, and all `codes` that were made with the table that it starts.
    pub fn add_table(&mut self, mut codes: &[u16]) {
        self.add(&[self.alphabet.clear_code()]);
        // Each code but the first adds an entry, and codes widen as the entries need it.
        let mut entries = self.alphabet.first_free_code() - 1;
        self.width = self.alphabet.color_bits + 1;
        while self.width < MAX_CODE_BITS {
            let Some(narrow) = codes.split_off(..(1 << self.width) - entries) else { break };
            self.add(narrow);
            (entries, self.width) = (1 << self.width, self.width + 1);
        }
        self.add(codes);
    }

    /// Ends the stream, writes it to `bytes` after the code-size byte, and is ready for another.
    pub fn finish(&mut self, bytes: &mut Vec<u8>) {
        self.add(&[self.alphabet.end_code()]);
        bytes.clear();
        bytes.push(self.alphabet.color_bits as u8);
        bytes.extend(&self.bytes[..self.bit_count.div_ceil(8)]);
        (self.bytes[0], self.bit_count, self.width) = (0, 0, self.alphabet.color_bits + 1);
    }

    fn add(&mut self, codes: &[u16]) {
        let (width, mut at) = (self.width, self.bit_count / 8);
        let mut pending_bits = (self.bit_count % 8) as u32;
        self.bit_count += codes.len() * width as usize;
        self.bytes.resize(self.bytes.len().max(self.bit_count / 8 + 8), 0);
        let (mut pending, bytes) = (u64::from(self.bytes[at]), &mut self.bytes[..]);
        let mut put = |value: u64, bits: u32| {
            (pending, pending_bits) = (pending | value << pending_bits, pending_bits + bits);
            bytes[at..at + 8].copy_from_slice(&pending.to_le_bytes());
            at += pending_bits as usize / 8;
            (pending, pending_bits) = (pending >> (pending_bits & !7), pending_bits & 7);
        };
        let (fours, rest) = codes.as_chunks::<4>();
        for four in fours {
            // Multiplying is quicker than shifting by a variable.
            let ([a, b, c, d], shift) = (four.map(u64::from), 1 << width);
            put(a + b * shift + (c + d * shift) * (shift * shift), 4 * width);
        }
        for &code in rest {
            put(code.into(), width);
        }
    }
}
