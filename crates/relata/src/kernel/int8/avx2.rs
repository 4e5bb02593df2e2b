//! The product for AVX2 without VNNI, where widening every 16-bit sum costs as much as multiplying.
//!
//! So sums stay in 16 bits for a block of 32 inputs, 16 to a lane. They may wrap on the way, but
//! the true sum fits: by Cauchy–Schwarz it is at most the product of the lengths of its weights and
//! its inputs, and each row's step is chosen large enough to keep that product below 2¹⁵.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};
use rten_gemm::GemmExecutor;

use super::grid::Grid;
use super::{Input, Layer, Product};

/// Inputs whose products are summed in 16 bits.
const BLOCK: usize = 32;
/// One instruction takes four inputs for each of eight outputs.
const STEPS: usize = BLOCK / 4;
/// A tile of the output. Its twelve sums, two weights, one input and one product fill the registers.
const ROWS: usize = 6;
const COLUMNS: usize = 16;

pub(super) fn is_best() -> bool {
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    has_avx2 && GemmExecutor::<u8, i8, i32>::new().may_saturate()
}

/// The weights of one block of inputs for one panel of outputs.
#[derive(Clone, Copy)]
struct Block {
    steps: [[__m256i; 2]; STEPS],
    /// Each lane's sum of weights, which takes the zero point back out.
    totals: [__m256i; 2],
}

pub(super) struct Panels {
    /// Panel by panel.
    blocks: Vec<Block>,
    /// For each block of inputs, the squared least step for inputs of length 1, in each lane.
    bounds: Vec<__m256>,
    outputs: usize,
    /// Padded to whole panels.
    scales: Vec<f32>,
    bias: Vec<f32>,
}

/// One block of inputs for each row of a tile, as bytes.
type Bytes = [[u8; BLOCK]; ROWS];

impl Panels {
    pub fn new(layer: Layer) -> Self {
        assert!(is_best());
        // SAFETY: the processor has AVX2 and FMA.
        unsafe { Self::pack(layer) }
    }

    #[target_feature(enable = "avx2,fma")]
    fn pack(layer: Layer) -> Self {
        let (inputs, outputs) = (layer.inputs(), layer.scales.len());
        let depth = inputs.div_ceil(BLOCK);
        let mut longest = vec![[0_i32; 2]; depth];
        let mut blocks = Vec::with_capacity(depth * outputs.div_ceil(COLUMNS));
        for panel in layer.weights.chunks(COLUMNS * inputs) {
            for (block, longest) in longest.iter_mut().enumerate() {
                let mut steps = [[0_i32; COLUMNS]; STEPS];
                for (column, weights) in panel.chunks_exact(inputs).enumerate() {
                    let part = &weights[block * BLOCK..];
                    let whole = part
                        .first_chunk::<BLOCK>()
                        .copied()
                        .unwrap_or_else(|| std::array::from_fn(|at| part.get(at).copied().unwrap_or(0)));
                    steps.iter_mut().zip(cast::<_, [i32; STEPS]>(whole)).for_each(|(step, four)| step[column] = four);
                }
                let steps: [[__m256i; 2]; STEPS] = cast(steps);
                let mut totals = [_mm256_setzero_si256(); 2];
                for (half, total) in totals.iter_mut().enumerate() {
                    let mut squares = [_mm256_setzero_si256(); 2];
                    for weights in steps.map(|step| step[half]) {
                        *total = _mm256_add_epi16(*total, _mm256_maddubs_epi16(_mm256_set1_epi8(1), weights));
                        let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), _mm256_abs_epi8(weights));
                        squares[0] = _mm256_add_epi32(squares[0], _mm256_and_si256(pairs, _mm256_set1_epi32(0xffff)));
                        squares[1] = _mm256_add_epi32(squares[1], _mm256_srli_epi32::<16>(pairs));
                    }
                    for (longest, squares) in longest.iter_mut().zip(squares) {
                        *longest = cast::<_, [i32; 8]>(squares).into_iter().fold(*longest, i32::max);
                    }
                }
                blocks.push(Block { steps, totals });
            }
        }
        // Rounding may lengthen 16 inputs by 2, and the weights' length is below 512.
        let bound = |squares: i32| squares as f32 / (f32::from(i16::MAX) - 1024.0).powi(2);
        let bounds = longest
            .into_iter()
            .map(|lanes| cast::<[f32; 8], _>(std::array::from_fn(|at| bound(lanes[at / 2 % 2]))))
            .collect();
        let padded = |values: &[f32]| {
            values.iter().copied().chain([0.0; COLUMNS]).take(outputs.next_multiple_of(COLUMNS)).collect()
        };
        Self { blocks, bounds, outputs, scales: padded(layer.scales), bias: padded(layer.bias) }
    }

    /// Writes a row's bytes into place `at` of a tile.
    #[target_feature(enable = "avx2,fma")]
    fn quantise(&self, row: &[f32], tile: &mut [Bytes], at: usize) -> Grid {
        let (whole, rest) = row.as_chunks::<BLOCK>();
        let last: Option<[f32; BLOCK]> =
            (!rest.is_empty()).then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0.0)));
        let [mut low, mut high, mut least] = [_mm256_setzero_ps(); 3];
        for (block, &bound) in whole.iter().chain(&last).zip(&self.bounds) {
            let [a, b, c, d]: [__m256; 4] = cast(*block);
            low = _mm256_min_ps(low, _mm256_min_ps(_mm256_min_ps(a, b), _mm256_min_ps(c, d)));
            high = _mm256_max_ps(high, _mm256_max_ps(_mm256_max_ps(a, b), _mm256_max_ps(c, d)));
            let squares = _mm256_fmadd_ps(a, a, _mm256_fmadd_ps(b, b, _mm256_fmadd_ps(c, c, _mm256_mul_ps(d, d))));
            // Of every four inputs, the first two go to one lane and the last two to the other.
            let squares = _mm256_add_ps(squares, _mm256_permute_ps::<0b10_11_00_01>(squares));
            let squares = _mm256_add_ps(squares, _mm256_permute2f128_ps::<1>(squares, squares));
            least = _mm256_max_ps(least, _mm256_mul_ps(squares, bound));
        }
        let fold = |vector: __m256, pick: fn(f32, f32) -> f32| cast::<_, [f32; 8]>(vector).into_iter().fold(0.0, pick);
        let grid = Grid::new(fold(low, f32::min), fold(high, f32::max), fold(least, f32::max).sqrt());
        let (factor, zero) = (_mm256_set1_ps(grid.step.recip()), _mm256_set1_epi16(grid.zero.into()));
        let round = |eight: __m256| _mm256_cvtps_epi32(_mm256_mul_ps(eight, factor));
        let narrow = |left, right| _mm256_add_epi16(_mm256_packs_epi32(round(left), round(right)), zero);
        for (block, inputs) in whole.iter().chain(&last).zip(tile) {
            let [a, b, c, d]: [__m256; 4] = cast(*block);
            // Packing works within halves, so the groups of four have to be put back in order.
            let bytes = _mm256_packus_epi16(narrow(a, b), narrow(c, d));
            inputs[at] = cast(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
        }
        grid
    }

    #[target_feature(enable = "avx2,fma")]
    fn run(&self, input: Input) -> Vec<f32> {
        let (count, depth, stride) = (input.rows(), self.bounds.len(), self.scales.len());
        // Rows past the end stay zero, and their results are dropped.
        let mut tiles = vec![[[0; BLOCK]; ROWS]; count.div_ceil(ROWS) * depth];
        let grids = input.map_rows(|index, row| self.quantise(row, &mut tiles[index / ROWS * depth..], index % ROWS));
        // Minus each row's zero point, in both halves.
        let zeros = |grids: &[Grid]| {
            std::array::from_fn(|row| grids.get(row).map_or(0, |grid| cast([-i16::from(grid.zero); 2])))
        };
        let zeros: Vec<[i32; ROWS]> = grids.chunks(ROWS).map(zeros).collect();
        let mut output = Vec::with_capacity(count * stride);
        let unwritten = &mut output.spare_capacity_mut()[..count * stride];
        for (panel, blocks) in self.blocks.chunks_exact(depth).enumerate() {
            let columns = |values: &[f32]| {
                bytemuck::pod_read_unaligned::<[__m256; 2]>(cast_slice(&values[panel * COLUMNS..][..COLUMNS]))
            };
            let (scales, bias) = (columns(&self.scales), columns(&self.bias));
            let tiles = tiles.chunks_exact(depth).zip(&zeros).zip(grids.chunks(ROWS));
            for (((inputs, zeros), grids), output) in tiles.zip(unwritten.chunks_mut(ROWS * stride)) {
                let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
                tile(blocks, inputs, zeros, &mut sums);
                for ((sums, grid), output) in sums.iter().zip(grids).zip(output.chunks_exact_mut(stride)) {
                    let step = _mm256_set1_ps(grid.step);
                    let value = |half: usize| {
                        _mm256_fmadd_ps(_mm256_mul_ps(_mm256_cvtepi32_ps(sums[half]), step), scales[half], bias[half])
                    };
                    output[panel * COLUMNS..][..COLUMNS]
                        .write_copy_of_slice(&cast::<_, [f32; COLUMNS]>([value(0), value(1)]));
                }
            }
        }
        // SAFETY: every panel has written its columns of every row.
        unsafe { output.set_len(count * stride) };
        if stride == self.outputs {
            output
        } else {
            output.chunks_exact(stride).flat_map(|row| &row[..self.outputs]).copied().collect()
        }
    }
}

/// Adds one tile's products to `sums`. It is assembly, because it has no register to spare.
#[target_feature(enable = "avx2")]
#[inline]
fn tile(blocks: &[Block], inputs: &[Bytes], zeros: &[i32; ROWS], sums: &mut [[__m256i; 2]; ROWS]) {
    /// Runs `$lines` for each row, with `row` and the numbers of its two registers, `left` and `right`, set.
    macro_rules! each_row {
        ($($line:literal),*) => {
            concat!(
                each_row!(@ "0", "0", "1", $($line),*), each_row!(@ "1", "2", "3", $($line),*), each_row!(@ "2", "4", "5", $($line),*),
                each_row!(@ "3", "6", "7", $($line),*), each_row!(@ "4", "8", "9", $($line),*), each_row!(@ "5", "10", "11", $($line),*),
            )
        };
        (@ $row:literal, $left:literal, $right:literal, $($line:literal),*) => {
            concat!(".irp row,", $row, "\n.irp left,ymm", $left, "\n.irp right,ymm", $right, "\n", $($line, "\n",)* ".endr\n.endr\n.endr\n")
        };
    }
    for (block, inputs) in blocks.iter().zip(inputs) {
        // SAFETY: every address lies within the five arrays that are passed, and only `sums` is written.
        unsafe {
            std::arch::asm!(
                each_row!(
                    r"vpbroadcastd ymm14, dword ptr [{zeros} + 4 * \row]",
                    r"vpmullw \left, ymm14, ymmword ptr [{totals}]",
                    r"vpmullw \right, ymm14, ymmword ptr [{totals} + 32]"
                ),
                ".irp step,0,1,2,3,4,5,6,7",
                r"vmovdqa ymm12, ymmword ptr [{weights} + 64 * \step]",
                r"vmovdqa ymm13, ymmword ptr [{weights} + 64 * \step + 32]",
                each_row!(
                    r"vpbroadcastd ymm14, dword ptr [{inputs} + 32 * \row + 4 * \step]",
                    r"vpmaddubsw ymm15, ymm14, ymm12",
                    r"vpaddw \left, \left, ymm15",
                    r"vpmaddubsw ymm14, ymm14, ymm13",
                    r"vpaddw \right, \right, ymm14"
                ),
                ".endr",
                // Ones in every lane: multiplying by them adds each two lanes into 32 bits.
                "vpcmpeqw ymm14, ymm14, ymm14",
                "vpsrlw ymm14, ymm14, 15",
                each_row!(
                    r"vpmaddwd \left, \left, ymm14",
                    r"vpmaddwd \right, \right, ymm14",
                    r"vpaddd \left, \left, ymmword ptr [{sums} + 64 * \row]",
                    r"vpaddd \right, \right, ymmword ptr [{sums} + 64 * \row + 32]",
                    r"vmovdqa ymmword ptr [{sums} + 64 * \row], \left",
                    r"vmovdqa ymmword ptr [{sums} + 64 * \row + 32], \right"
                ),
                zeros = in(reg) zeros.as_ptr(),
                totals = in(reg) block.totals.as_ptr(),
                weights = in(reg) block.steps.as_ptr(),
                inputs = in(reg) inputs.as_ptr(),
                sums = in(reg) sums.as_mut_ptr(),
                out("ymm0") _, out("ymm1") _, out("ymm2") _, out("ymm3") _, out("ymm4") _, out("ymm5") _, out("ymm6") _, out("ymm7") _,
                out("ymm8") _, out("ymm9") _, out("ymm10") _, out("ymm11") _, out("ymm12") _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
                options(nostack, preserves_flags),
            );
        }
    }
}

impl Product for Panels {
    fn multiply(&self, input: Input) -> Vec<f32> {
        // SAFETY: `new` checked the processor.
        unsafe { self.run(input) }
    }
}
