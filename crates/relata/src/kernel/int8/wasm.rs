//! The product in WebAssembly SIMD, whose one widening multiply-add takes 16-bit integers.
//! The weights are widened when they are packed, and the inputs get the spare bits.

use std::arch::wasm32::*;

use bytemuck::cast;
use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use super::{Input, Layer, Product};

/// A tile of the output: eight sums, which leaves an engine on x86 enough of its sixteen registers.
const ROWS: usize = 4;
const COLUMNS: usize = 8;
/// Inputs are padded to a multiple of this.
const BLOCK: usize = 8;

pub(super) struct Panels {
    /// Panel by panel, two inputs' weights for each of the panel's outputs.
    weights: Vec<[v128; 2]>,
    inputs: usize,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Panels {
    pub fn new(layer: Layer) -> Self {
        let (inputs, depth) = (layer.inputs(), layer.inputs().next_multiple_of(BLOCK) / 2);
        let mut weights = vec![[i16x8_splat(0); 2]; layer.scales.len().div_ceil(COLUMNS) * depth];
        let lanes: &mut [[[i16; 2]; COLUMNS]] = bytemuck::cast_slice_mut(&mut weights);
        for (output, row) in layer.weights.chunks_exact(inputs).enumerate() {
            for (lanes, two) in lanes[output / COLUMNS * depth..].iter_mut().zip(row.chunks(2)) {
                lanes[output % COLUMNS] = [two[0].into(), two.get(1).map_or(0, |&weight| weight.into())];
            }
        }
        Self { weights, inputs, scales: layer.scales.to_vec(), bias: layer.bias.to_vec() }
    }

    /// Writes a row's pairs of inputs into place `at` of a tile, and returns its step.
    fn quantise(&self, row: &[f32], tile: &mut [[i32; ROWS]], at: usize) -> f32 {
        let (low, high) = MinMax::new(row).dispatch();
        let largest = (i32::MAX as f32 / 130.0 / self.inputs as f32).min(i16::MAX.into());
        let step = (high.max(-low) / largest).max(1e-30);
        // Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits.
        let round = |four: v128| {
            i32x4_shr(
                i32x4_shl(f32x4_add(f32x4_mul(four, f32x4_splat(step.recip())), f32x4_splat(12_582_912.0)), 16),
                16,
            )
        };
        let (whole, rest) = row.as_chunks::<BLOCK>();
        let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0.0));
        for (block, targets) in whole.iter().chain([&last]).zip(tile.as_chunks_mut::<{ BLOCK / 2 }>().0) {
            let [first, second]: [v128; 2] = cast(*block);
            let pairs: [i32; 4] = cast(i16x8_narrow_i32x4(round(first), round(second)));
            targets.iter_mut().zip(pairs).for_each(|(target, pair)| target[at] = pair);
        }
        step
    }
}

#[inline(never)]
fn tile(weights: &[[v128; 2]], inputs: &[[i32; ROWS]]) -> [[v128; 2]; ROWS] {
    let mut sums = [[i32x4_splat(0); 2]; ROWS];
    for (weights, inputs) in weights.iter().zip(inputs) {
        for (sums, &input) in sums.iter_mut().zip(inputs) {
            for (sum, &weights) in sums.iter_mut().zip(weights) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(input), weights));
            }
        }
    }
    sums
}

impl Product for Panels {
    fn multiply(&self, input: Input) -> Vec<f32> {
        let (count, depth, outputs) = (input.rows(), self.inputs.next_multiple_of(BLOCK) / 2, self.scales.len());
        let mut tiles = vec![[0; ROWS]; count.div_ceil(ROWS) * depth];
        let steps =
            input.map_rows(|index, row| self.quantise(row, &mut tiles[index / ROWS * depth..][..depth], index % ROWS));
        let mut output = vec![0.0; count * outputs];
        let columns = self.scales.chunks(COLUMNS).zip(self.bias.chunks(COLUMNS));
        for (panel, (weights, (scales, bias))) in self.weights.chunks_exact(depth).zip(columns).enumerate() {
            let padded = |values: &[f32]| {
                cast::<[f32; COLUMNS], [v128; 2]>(std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0)))
            };
            let (width, scales, bias) = (scales.len(), padded(scales), padded(bias));
            for ((inputs, steps), output) in
                tiles.chunks_exact(depth).zip(steps.chunks(ROWS)).zip(output.chunks_mut(ROWS * outputs))
            {
                for ((sums, &step), output) in
                    tile(weights, inputs).iter().zip(steps).zip(output.chunks_exact_mut(outputs))
                {
                    let value = |half: usize| {
                        f32x4_add(
                            f32x4_mul(f32x4_mul(f32x4_convert_i32x4(sums[half]), f32x4_splat(step)), scales[half]),
                            bias[half],
                        )
                    };
                    let values: [f32; COLUMNS] = cast([value(0), value(1)]);
                    match output[panel * COLUMNS..].first_chunk_mut() {
                        Some(whole) => *whole = values,
                        None => output[panel * COLUMNS..].copy_from_slice(&values[..width]),
                    }
                }
            }
        }
        output
    }
}
