//! Quantises a row of floats to bytes.

/// The 256 values that a row's bytes stand for: `(byte - zero) * step`.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    pub step: f32,
    pub zero: u8,
}

impl Grid {
    /// The finest grid that holds `low`, `high` and zero, unless its step would be below `least_step`.
    pub fn new(low: f32, high: f32, least_step: f32) -> Self {
        let step = ((high.max(0.0) - low.min(0.0)) / 254.0).max(least_step).max(1e-30);
        Self { step, zero: (-low.min(0.0) / step).ceil() as u8 }
    }

    /// Inlined, so that it is vectorised with the caller's instructions.
    #[inline(always)]
    pub fn round(self, values: &[f32], bytes: &mut [u8]) {
        // Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits. The spare 255th step takes the rounding.
        let (factor, shift) = (self.step.recip(), 12_582_912.0 + f32::from(self.zero));
        bytes.iter_mut().zip(values).for_each(|(byte, value)| *byte = (value * factor + shift).to_bits() as u8);
    }
}
