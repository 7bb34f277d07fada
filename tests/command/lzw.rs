//! GIF's LZW streams, read by a decoder that is written straight from the format's definition.

use crate::lab::Lab;

/// A frame's palette indices, and the most entries that a table came to if a full one is counted on.
pub fn decode(stream: &[u8]) -> (Vec<u8>, usize) {
    let (color_bits, bytes) = (usize::from(stream[0]), &stream[1..]);
    let clear = 1 << color_bits;
    let mut table: Vec<Vec<u8>> = Vec::new();
    let (mut pixels, mut previous) = (Vec::new(), None::<Vec<u8>>);
    let (mut at, mut bits, mut entries, mut most_entries) = (0, color_bits + 1, 0, 0);
    loop {
        let code: usize =
            (0..bits).map(|n| usize::from(bytes[(at + n) / 8] >> ((at + n) % 8) & 1) << n).sum();
        at += bits;
        if code == clear {
            table = (0..clear + 2).map(|color| vec![color as u8]).collect();
            (previous, bits, entries) = (None, color_bits + 1, table.len());
            continue;
        } else if code == clear + 1 {
            assert_eq!(at.div_ceil(8), bytes.len(), "bytes follow the end code");
            return (pixels, most_entries);
        }
        if let Some(mut entry) = previous {
            entry.push(table.get(code).unwrap_or(&entry)[0]);
            table.extend((table.len() < 4096).then_some(entry));
            entries += 1;
        }
        most_entries = most_entries.max(entries);
        bits += usize::from(table.len() == 1 << bits && bits < 12);
        pixels.extend(&table[code]);
        previous = Some(table[code].clone());
    }
}

/// The most entries in any table of a job's GIF.
fn most_entries(lab: &Lab, job: &str) -> usize {
    lab.run(&format!("{job} -o a.gif"));
    let bytes = lab.read("a.gif");
    let frames = |raw: bool| {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(raw);
        options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap)
    };
    let mut most = 0;
    for (raw, decoded) in frames(true).zip(frames(false)) {
        let (pixels, entries) = decode(&raw.buffer);
        assert!(pixels == *decoded.buffer, "{job}");
        most = most.max(entries);
    }
    most
}

#[test]
fn tables_are_cleared_in_time_for_every_decoder() {
    let lab = Lab::new();
    for job in [
        "pulsar --size 1080p",
        "random --rng-seed 1 --board 120x70 --cell 8 -n 2",
        "random --rng-seed 2 --board 400x300 --cell 1 -n 2 --color-by age",
    ] {
        assert!((4097..=8192).contains(&most_entries(&lab, job)), "{job}");
        assert!(
            (4090..=4096).contains(&most_entries(&lab, &format!("{job} --full-frames"))),
            "{job}"
        );
    }
}
