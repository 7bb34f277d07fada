//! Runs a [`Diagram`], which any rule of two states and a 3x3 block can be.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::diagram::{Diagram, FIRST_CELL, FIRST_DIGIT, INPUTS, MOST_VALUES};
use super::kernel::{Around, Logic, MOST_LANES, Words, choose, load, store, total};

/// Each choice is made for so many vectors at once, which pays for looking up what it is.
const BATCH: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Value([u64; BATCH * MOST_LANES]);

thread_local! {
    /// Too large to set up for each step. Values 0 and 1 are no and yes, and are never written.
    pub static VALUES: RefCell<Box<[Value; MOST_VALUES]>> =
        RefCell::new(Box::new(std::array::from_fn(|number| Value([if number == 1 { u64::MAX } else { 0 }; BATCH * MOST_LANES]))));
}

pub struct Choices<'c> {
    pub diagram: &'c Diagram,
    pub values: &'c mut [Value; MOST_VALUES],
}

impl<S: Simd> Logic<S> for Choices<'_> {
    #[inline(always)]
    fn step<C: ?Sized>(
        &mut self,
        simd: S,
        vectors: Range<usize>,
        cells: &mut C,
        mut read: impl FnMut(&C, usize) -> Around<S>,
        mut write: impl FnMut(&mut C, usize, Words<S>),
    ) {
        let (values, lanes) = (&mut *self.values, Words::<S>::LEN);
        for first in vectors.clone().step_by(BATCH) {
            let count = BATCH.min(vectors.end - first);
            for member in 0..count {
                let around = read(cells, first + member);
                for cell in 0..9 {
                    store::<S>(
                        around[cell / 3].terms[cell % 3],
                        &mut values[FIRST_CELL + 8 - cell].0[member * lanes..],
                    );
                }
                let total = total(around);
                for digit in 0..4 {
                    store::<S>(total[digit], &mut values[FIRST_DIGIT + digit].0[member * lanes..]);
                }
            }
            for (choice, number) in self.diagram.choices.iter().zip(INPUTS..MOST_VALUES) {
                let [condition, yes, no] = choice.map(usize::from);
                for at in (0..BATCH).map(|member| member * lanes) {
                    let chosen = choose(
                        load(simd, &values[condition].0[at..]),
                        load(simd, &values[yes].0[at..]),
                        load(simd, &values[no].0[at..]),
                    );
                    store::<S>(chosen, &mut values[number].0[at..]);
                }
            }
            for member in 0..count {
                write(
                    cells,
                    first + member,
                    load(simd, &values[usize::from(self.diagram.result)].0[member * lanes..]),
                );
            }
        }
    }
}
