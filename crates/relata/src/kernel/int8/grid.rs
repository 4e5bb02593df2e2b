//! How a row of floats is put into bytes.

/// The 256 values that a row's bytes stand for: `(byte - zero) * step`.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    pub step: f32,
    pub zero: u8,
}

impl Grid {
    /// The finest grid that holds `low`, `high` and zero, unless its step would be below `least_step`.
    /// One step is spare, for the rounding of the zero point.
    pub fn new(low: f32, high: f32, least_step: f32) -> Self {
        let step = ((high.max(0.0) - low.min(0.0)) / 254.0).max(least_step).max(1e-30);
        Self { step, zero: (-low.min(0.0) / step).ceil() as u8 }
    }
}
